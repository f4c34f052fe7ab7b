"""Every search field. The parser, the chips, the reasons and the completions all follow from this table."""

from photoorg.search.fields import events, names, pictures, properties, tags, within
from photoorg.search.fields.field import SearchField

SEARCH_FIELDS = (
    SearchField("place", names.match_place, complete=names.complete_place),
    SearchField("scene", tags.match_scene, explain=tags.explain_scene, complete=tags.complete_scene),
    SearchField("event", events.match_event, explain=events.explain_event, complete=events.complete_event),
    SearchField("camera", names.match_camera),
    SearchField("is", properties.match_kind, complete=properties.complete_kind),
    SearchField("keyword", tags.match_keyword, complete=tags.complete_keyword),
    SearchField("album", tags.match_album, complete=tags.complete_album),
    SearchField("rating", properties.match_rating),
    SearchField("folder", names.match_folder, explain=names.explain_folder),
    SearchField("trip", events.match_trip, explain=events.explain_trip, complete=events.complete_trip),
    SearchField("like", pictures.match_like, explain=pictures.explain_like),
    SearchField(pictures.CLOSEST, pictures.match_closest, most=pictures.MOST_CLOSEST),
    SearchField(pictures.TEXT, pictures.match_text),
    SearchField("within", within.match, explain=within.explain),
)
