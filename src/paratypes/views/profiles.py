"""The SVG bar chart that compares profiles, and the data it shares with the terminal table."""

from collections.abc import Callable, Sequence

from paratypes.core.errors import InputError
from paratypes.core.typology import find_type
from paratypes.views.formatting import escape_control_characters
from paratypes.views.protocols import ProfileLike

PROFILE_METRICS: dict[str, Callable[[ProfileLike], str]] = {
    "pairs": lambda profile: f"{profile.pairs:,}",
    "failed rows": lambda profile: f"{profile.failed:,}",
    "paraphrases": lambda profile: f"{profile.paraphrases / profile.pairs:.1%}",
    "changes per pair": lambda profile: f"{profile.changes / profile.pairs:.2f}",
    "position deviation": lambda profile: f"{profile.position_deviation:.3f}",
    "lexical deviation": lambda profile: f"{profile.lexical_deviation:.3f}",
}
"""The formatter of each summary metric, by label."""

# The Okabe-Ito palette, which is distinguishable with color blindness.
_COLORS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#000000")


def render_profile_chart(profiles: Sequence[ProfileLike]) -> str:
    """Return an SVG image with one bar per paraphrase type and profile."""
    # Deferred, so that the terminal table does not import Jinja.
    from paratypes.views.html.templating import render_template

    validate_chart_size(len(profiles))
    chart = render_template(
        "profiles.svg",
        profiles=profiles,
        names=[escape_control_characters(profile.name) for profile in profiles],
        colors=_COLORS,
        metrics=PROFILE_METRICS,
        groups=group_present_types(profiles),
        max_fraction=max(profile.share(slug) for profile in profiles for slug in profile.types),
    )
    return str(chart)


def validate_chart_size(profile_count: int) -> None:
    """Raise `InputError` if the chart has fewer colors than `profile_count`."""
    if profile_count > len(_COLORS):
        raise InputError(f"a chart can show at most {len(_COLORS)} profiles; got {profile_count}")


def group_present_types(profiles: Sequence[ProfileLike]) -> dict[str, list[str]]:
    """Return the slugs of the types that occur in at least one profile, by group."""
    groups: dict[str, list[str]] = {}
    for slug in profiles[0].types:
        if any(profile.types[slug] for profile in profiles):
            groups.setdefault(find_type(slug).group, []).append(slug)
    return groups
