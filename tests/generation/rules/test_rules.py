import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paratypes.core.typology import find_type
from paratypes.generation.rules import RULE_TYPES, propose_edits
from paratypes.generation.rules.lexicon import load_word_classes, read_table
from paratypes.text.quantities import compare_quantities
from paratypes.text.quantities.numbers import spell_cardinal

PROPERTY_SETTINGS = settings(derandomize=True, deadline=None, max_examples=150)

# Each line is `type | sentence`, in which [old>new] is the edit.
VALID_EDITS = """
spelling | She [does not>doesn't] mind.
spelling | [Didn't you>Did you not] hear?
spelling | [It's>It has] been a long day.
spelling | [It’s>It is] a long day.
spelling | Zoë’s sure that we [do not>don’t] mind.
spelling | [He'd>He had] gone by then.
spelling | [He'd>He would] go if he could.
spelling | [Colours>Colors] fade.
spelling | MIND THE [COLOUR>COLOR]
spelling | They [organized>organised] it.
spelling | Ask [Dr.>Doctor] Okafor.
format | Sales rose [12%>twelve percent].
format | She was [twenty-six>26].
format | Zoë paid [$3.50>3.50 dollars], up 4.5%.
format | It cost [3.5 million dollars>$3.5 million].
format | We walked [5 km>5 kilometers] today.
format | It was a [5 km>5 kilometer] run.
format | It opened on [3 May 2021>May 3, 2021].
format | It opened on [May 3, 2021>3 May 2021].
format | We leave at [3:30 pm>15:30].
format | We leave at [3 p.m.>15:00.]
format | It seats [1,500>1500] people.
format | She came for the [third>3rd] time.
format | We saw [two hundred and six>206] birds.
entity | The [UN>United Nations] agreed.
entity | He moved to the [U.S.>United States.]
entity | [Marie Curie>Curie] won twice.
entity | Reply within [14 days>2 weeks].
entity | Add [500 g>0.5 kg] of flour.
modal | The owner of the shops [must>has to] pay.
modal | The owners of the shop [must>have to] pay.
modal | She [is able to>can] swim.
modal | It [may>might] rain.
punctuation | We sell red, white[>,] and blue paint.
punctuation | There is one rule[: > – ]listen.
punctuation | It rained[; we>. We] left.
punctuation | The mayor[, who is ill,> (who is ill)] stayed home.
negation | She [saw nobody>did not see anybody].
negation | She [didn't see anything>saw nothing].
negation | He [has no>does not have any] money.
negation | He has [seen nothing>not seen anything].
addition-deletion | She left early [in order to>to] rest.
addition-deletion | They closed the road [to>in order to] prevent accidents.
addition-deletion | It is[, of course,>] free.
synonym | They [buy>purchase] a big house.
synonym | She [bought>purchased] a house.
synonym | The talks have [started>begun].
synonym | It [started>began] in May.
synonym | The [companies>firms] merged.
antonym | The clerk is [absent>not present].
antonym | The clerk [isn't present>is absent].
antonym | She [lacks>does not have] the time.
antonym | They [did not accept>rejected] the offer.
antonym | She [missed>did not catch] the early train.
antonym | The disease is [incurable>not curable].
contextual | She [ran>managed] the shop for years.
contextual | We [caught>took] the bus.
contextual | They sat in [heavy>bad] traffic.
contextual | The battery [died>ran out].
contextual | It is a book [about>on] the war.
contextual-antonym | He [kept>did not lose] his job.
contextual-antonym | They [did not go out>stayed home].
contextual-antonym | She [ignores>does not heed] the warnings.
contextual-antonym | The shop [is still open>has not closed].
contextual-antonym | This seat is [free>not taken].
derivation | The plans [differ>are different].
derivation | The plans [differed>were different].
derivation | She [made a decision>decided] to stay.
derivation | Lift it [carefully>with care].
semantic | It [costs a fortune>is very expensive].
entailment | She bought a [poodle>dog].
"""

INVALID_EDITS = """
spelling | She is taller than [I am>I'm].
spelling | [Didn't>Did not] you hear?
spelling | [It's>It is] been a long day.
spelling | [I have>I've] a car.
spelling | She joined the [Labour>Labor] Party.
spelling | Read the gas [meter>metre].
spelling | Set `the [colour>color] option` first.
spelling | See https://example.org/a/[colour>color] today.
format | No [one>1] came.
format | It began in [1999>1,999].
format | They tested COVID-[19>nineteen] samples.
format | Open from 2 to [4 pm>16:00].
entity | The [Marie Curie>Curie] Fund helps.
entity | Pierre Curie met [Marie Curie>Curie].
entity | They told [us>United States] nothing.
modal | You [must>have to] not smoke.
modal | You [may>might] leave now.
modal | It [must>has to] be cold outside.
modal | The [can>is able to] fell over.
punctuation | It ran from 1990[ – >: ]1995.
negation | She [has no>does not have any] longer than a week.
addition-deletion | They asked the council [to>in order to] reduce the fee.
addition-deletion | It is not [really >]free.
synonym | The [purchase>buy] was a mistake.
synonym | It was a [big>large] deal.
synonym | They visited [Big>Large] Sur.
antonym | It is very [unclear>not clear].
contextual | She [ran>managed] a marathon.
contextual | They [caught>took] the bus driver.
contextual-antonym | He always [kept>did not lose] his temper.
contextual-antonym | They [did not lose>kept] any seats.
contextual-antonym | The software is [free>not taken].
derivation | The filter was [changed>made changes to] the same day.
derivation | Have you [tested>ran a test on] the backup?
entailment | She did not buy a [poodle>dog].
entailment | If she buys a [poodle>dog], I leave.
entailment | Every [poodle>dog] barked.
entailment | A [poodle>dog] is clever.
"""

TOKENS = """the a she they it is was has not no did don't it's must may and , . ; : ( ) – ? " $ %
    3 12 1,500 3.5 15:30 pm one two hundred million third May km days bought big house colour Dr.
    Marie Curie U.S. actually to of in é 😀"""
SENTENCES = st.lists(st.sampled_from(TOKENS.split()), max_size=12).map(" ".join)


def propose_rewrites(sentence, paraphrase_type):
    return [edit.apply(sentence) for edit in propose_edits(sentence, paraphrase_type)]


def parse_table(table):
    return [line.split(" | ") for line in table.strip().splitlines()]


def parse_annotation(annotated_sentence):
    """Return the sentence before and after its [old>new] edit."""
    return [re.sub(r"\[(.*)>(.*)\]", group, annotated_sentence) for group in (r"\1", r"\2")]


@pytest.mark.parametrize(("paraphrase_type", "annotated_sentence"), parse_table(VALID_EDITS))
def test_propose_edits_includes_valid_edit(paraphrase_type, annotated_sentence):
    sentence, rewrite = parse_annotation(annotated_sentence)
    assert rewrite in propose_rewrites(sentence, paraphrase_type)


@pytest.mark.parametrize(("paraphrase_type", "annotated_sentence"), parse_table(INVALID_EDITS))
def test_propose_edits_excludes_invalid_edit(paraphrase_type, annotated_sentence):
    sentence, rewrite = parse_annotation(annotated_sentence)
    assert rewrite not in propose_rewrites(sentence, paraphrase_type)


def test_rule_types_are_slugs_of_the_typology():
    assert all(find_type(slug).slug == slug for slug in RULE_TYPES)


def test_propose_edits_returns_nothing_for_type_without_rules():
    assert propose_edits("Rain delayed us.", "diathesis") == []


def test_propose_edits_ranks_first_choices_of_all_spans_first():
    assert propose_rewrites("The huge dog was friendly to the doctor.", "synonym")[:2] == [
        "The enormous dog was friendly to the doctor.",
        "The huge dog was friendly to the physician.",
    ]


def test_table_contexts_reference_only_defined_tags():
    inferred_tags = {"WORD", "NAME", "BASE", "THIRD", "PAST", "PARTICIPLE", "ING"}
    tables = RULE_TYPES - {"punctuation"}
    contexts = " ".join(line.partition(" / ")[2] for table in tables for line in read_table(table))
    assert set(re.findall(r"[A-Z]\w*", contexts)) <= inferred_tags | set(load_word_classes())


@PROPERTY_SETTINGS
@given(SENTENCES | st.text(max_size=20))
def test_propose_edits_returns_distinct_effective_edits_for_any_text(sentence):
    for paraphrase_type in sorted(RULE_TYPES):
        edits = propose_edits(sentence, paraphrase_type)
        assert len(set(edits)) == len(edits)
        assert all(0 <= edit.start <= edit.end <= len(sentence) for edit in edits)
        assert sentence not in [edit.apply(sentence) for edit in edits]


@PROPERTY_SETTINGS
@given(
    st.integers(1, 10**7) | st.integers(1, 100),
    st.sampled_from(["{}%", "${}", "{} km", "{} people", "{} million euros", "{} percent"]),
    st.sampled_from([str, "{:,}".format, spell_cardinal]),
)
def test_format_edits_preserve_numeric_values(number, template, format_number):
    sentence = f"It came to {template.format(format_number(number))} on 3 May at 4:05 pm."
    rewrites = propose_rewrites(sentence, "format")
    assert rewrites
    assert all(compare_quantities(sentence, rewrite).is_equal for rewrite in rewrites)
