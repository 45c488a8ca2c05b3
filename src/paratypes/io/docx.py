"""Extraction of the visible text of Transitional and Strict .docx files."""

import io
import posixpath
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from zipfile import ZipFile

from lxml import etree
from lxml.etree import _Element as Element

from paratypes.core.documents import Document
from paratypes.core.errors import InputError
from paratypes.io.document_limits import validate_character_count
from paratypes.io.office import validate_uncompressed_size
from paratypes.io.superscripts import SUPERSCRIPTS

MAX_XML_BYTES = 50_000_000

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SKIPPED_TAGS = frozenset({"del", "moveFrom", "pPr", "rPr", "rt"})  # rt is a phonetic guide
_DELETION_MARKERS = {"tr": "{*}trPr/{*}del", "tc": "{*}tcPr/{*}cellDel"}
_FALSE_VALUES = ("0", "false", "off")
_ILLEGIBLE_FONT_SIZES = ("0", "1", "2", "1pt")  # in half-points, unless the unit is given

type _Properties = dict[str, Element]


def read_docx(data: bytes, name: str) -> Document:
    """Read the text as if all tracked changes were accepted, and report hidden text in `note`."""
    try:
        validate_uncompressed_size(io.BytesIO(data), name, MAX_XML_BYTES)
        with ZipFile(io.BytesIO(data)) as archive:
            reader = _DocxReader(archive)
        text = "\n\n".join(filter(str.strip, reader.read_paragraphs(reader.body)))
    except InputError:
        raise
    except Exception:  # the zip and XML parsers have no common exception class
        raise InputError(f"{name} is damaged, or is not a Word file") from None
    validate_character_count(len(text), name)
    notes = []
    if count := reader.hidden_character_count:
        notes.append(f"{name} has hidden text, which is ignored (characters: {count:,})")
    if reader.body.find(".//{*}altChunk") is not None:
        notes.append(f"{name} has imported content that is ignored: save it again in Word")
    return Document(name, text, "; ".join(notes) or None)


@dataclass
class _Paragraph:
    fragments: list[str] = field(default_factory=list)
    attachments: list[Element] = field(default_factory=list)
    """The text boxes, footnotes and endnotes that follow the paragraph's own text."""
    is_block_quotation: bool = False


class _DocxReader:
    """Matches elements by local name, because Strict files differ in their namespaces."""

    def __init__(self, archive: ZipFile) -> None:
        main_path = _read_relationships(archive, "")["officeDocument"]
        document = _parse_part(archive, main_path)
        paths = _read_relationships(archive, main_path)
        self._definitions = {
            (tag, _get_attribute(element, id_attribute)): element
            for tag, id_attribute in (("style", "styleId"), ("footnote", "id"), ("endnote", "id"))
            if f"{tag}s" in paths
            for element in _parse_part(archive, paths[f"{tag}s"]).iterfind(f"{{*}}{tag}")
        }
        self._style_properties: dict[str, _Properties] = {}
        self._note_counts = Counter[str]()
        self._has_page_color = document.find("{*}background") is not None
        (self.body,) = document.iterfind("{*}body")
        self.hidden_character_count = 0

    def read_paragraphs(self, container: Element) -> Iterator[str]:
        paragraph = _Paragraph()
        for element in _find_elements(container, "p"):
            properties = self._resolve_properties(element.find("{*}pPr"), "pStyle")
            paragraph.is_block_quotation = _is_block_quotation(properties)
            for run in _find_elements(element, "r"):
                self._read_run(run, properties, paragraph)
            # A deleted paragraph mark merges the paragraph with the next one.
            if {"del", "moveFrom"}.isdisjoint(map(_get_tag, element.iterfind("{*}pPr/{*}rPr/*"))):
                yield from self._flush_paragraph(paragraph)
                paragraph = _Paragraph()
        yield from self._flush_paragraph(paragraph)

    def _flush_paragraph(self, paragraph: _Paragraph) -> Iterator[str]:
        indentation = "\t" if paragraph.is_block_quotation else ""
        yield indentation + "".join(paragraph.fragments).strip()
        for attachment in paragraph.attachments:
            yield from self.read_paragraphs(attachment)

    def _read_run(self, run: Element, inherited: _Properties, paragraph: _Paragraph) -> None:
        properties = inherited | self._resolve_properties(run.find("{*}rPr"), "rStyle")
        if "vanish" in properties and _get_attribute(properties["vanish"]) not in _FALSE_VALUES:
            self.hidden_character_count += sum(
                len((element.text or "").strip()) for element in _find_elements(run, "t")
            )
            return
        content_tags = "t", "txbxContent", "footnoteReference", "endnoteReference", *_CHARACTERS
        for element in _find_elements(run, *content_tags):
            tag = _get_tag(element)
            if tag == "txbxContent":
                paragraph.attachments.append(element)
            elif tag.endswith("Reference"):
                key = tag.removesuffix("Reference"), _get_attribute(element, "id")
                if (note := self._definitions.pop(key, None)) is not None:
                    paragraph.attachments.append(note)
                    self._note_counts[tag] += 1
                    if not _get_attribute(element, "customMarkFollows"):
                        number = str(self._note_counts[tag])
                        paragraph.fragments.append(number.translate(SUPERSCRIPTS))
            elif tag == "t" and self._is_illegible(run, properties):
                self.hidden_character_count += len((element.text or "").strip())
                paragraph.fragments.append(" ")  # a white letter looks like a space
            elif tag == "t" and _get_attribute(properties.get("vertAlign")) == "superscript":
                paragraph.fragments.append((element.text or "").translate(SUPERSCRIPTS))
            else:
                paragraph.fragments.append(_CHARACTERS.get(tag) or element.text or "")

    def _is_illegible(self, run: Element, properties: _Properties) -> bool:
        """Whether `run` is at most 1 pt high, or is white without a possible background."""
        if _get_attribute(properties.get("sz")) in _ILLEGIBLE_FONT_SIZES:
            return True
        return (
            _get_attribute(properties.get("color")).upper() == "FFFFFF"
            and _get_attribute(properties.get("shd"), "fill").upper() in ("", "AUTO", "FFFFFF")
            and _get_attribute(properties.get("highlight")) in ("", "none", "white")
            and not self._has_page_color
            and next(run.iterancestors("{*}tc", "{*}txbxContent"), None) is None
        )

    def _resolve_properties(self, element: Element | None, style_tag: str) -> _Properties:
        """Return the children of a pPr or rPr `element` by tag, with those of its style."""
        if element is None:
            return {}
        properties = {_get_tag(child): child for child in element}
        return self._resolve_style(_get_attribute(properties.get(style_tag))) | properties

    def _resolve_style(self, style_id: str) -> _Properties:
        if (style := self._definitions.pop(("style", style_id), None)) is not None:
            inherited = self._resolve_style(_get_attribute(style.find("{*}basedOn")))
            paths = "{*}pPr/{*}shd", "{*}pPr/{*}ind", "{*}pPr/{*}numPr", "{*}rPr/*"
            children = (child for path in paths for child in style.iterfind(path))
            self._style_properties[style_id] = inherited | {
                _get_tag(child): child for child in children
            }
        return self._style_properties.get(style_id, {})


def _is_block_quotation(properties: _Properties) -> bool:
    """Whether a paragraph has a quotation style, or is indented as a whole outside a list."""
    style_id, indent = _get_attribute(properties.get("pStyle")), properties.get("ind")
    has_indent = any(_get_attribute(indent, side)[:1] > "0" for side in ("left", "start"))
    is_list_item = "numPr" in properties or style_id.startswith("List")
    return "Quot" in style_id or (
        has_indent and not is_list_item and not _get_attribute(indent, "hanging")
    )


def _find_elements(parent: Element, *tags: str) -> Iterator[Element]:
    """Yield the outermost descendants with one of `tags`, except those in tracked deletions."""
    children = list(parent)
    if _get_tag(parent) == "AlternateContent":  # each child is a copy of the same content
        children = [child for child in children if child.find(".//{*}t") is not None][:1]
    for child in children:
        tag = _get_tag(child)
        if tag in tags:
            yield child
        elif tag not in _SKIPPED_TAGS and not (
            tag in _DELETION_MARKERS and child.find(_DELETION_MARKERS[tag]) is not None
        ):
            yield from _find_elements(child, *tags)


def _get_tag(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _get_attribute(element: Element | None, name: str = "val") -> str:
    """Return the attribute `name` in the namespace of `element`, or "" if either is missing."""
    if element is None:
        return ""
    return str(element.get(f"{{{etree.QName(element).namespace}}}{name}", ""))


def _read_relationships(archive: ZipFile, part_path: str) -> dict[str, str]:
    """Map the last segment of each relationship type of a part to the path of its target."""
    directory, file_name = posixpath.split(part_path)
    path = posixpath.join(directory, "_rels", f"{file_name}.rels")
    return {
        posixpath.basename(relationship.get("Type", "")): posixpath.normpath(
            posixpath.join(directory, relationship.get("Target", ""))
        ).lstrip("/")
        for relationship in (_parse_part(archive, path) if path in archive.namelist() else ())
    }


def _parse_part(archive: ZipFile, path: str) -> Element:
    with archive.open(path) as file:
        content = file.read(MAX_XML_BYTES)  # also bounds a part without the suffix .xml
    return etree.fromstring(content, etree.XMLParser(resolve_entities=False))
