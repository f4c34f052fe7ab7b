"""Every search field. The parser, the chips, the reasons and the completions all follow from this table."""

from photoorg.search.fields import events, like, names, properties, tags, within
from photoorg.search.fields.field import SearchField

SEARCH_FIELDS = (
    SearchField("place", names.match_place, complete=names.complete_place),
    SearchField("scene", tags.match_scene, explain=tags.explain_scene, complete=names.complete_label),
    SearchField("event", events.match_event, explain=events.explain_event, complete=names.complete_label),
    SearchField("camera", names.match_camera),
    SearchField("is", properties.match_kind, complete=properties.complete_kind),
    SearchField("keyword", tags.match_keyword, complete=names.complete_own),
    SearchField("album", tags.match_album, complete=names.complete_own),
    SearchField("rating", properties.match_rating),
    SearchField("folder", names.match_folder, explain=names.explain_folder),
    SearchField("trip", events.match_trip, explain=events.explain_trip),
    SearchField("like", like.match, explain=like.explain),
    SearchField("within", within.match, explain=within.explain),
)
