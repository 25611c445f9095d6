"""A web address, without what does not change the page."""

from samewise.core.text.texts import Texts
from samewise.core.things import PLURALS
from samewise.kinds import register
from samewise.kinds.url import Url

_TRACKING = r"[?&](?:utm_\w+|fbclid|gclid|msclkid)=[^&#]*"
_FRAGMENT = r"#[^!/][^/]*$"  # After #! or #/ comes a page.


@register
class WebPage(Url):
    name = "web_page"
    refines, things = ("url",), tuple(PLURALS)
    guess_order = 60  # After the identifiers, of which a DOI may be written as a link.

    def tidy(self, text: Texts) -> Texts:
        text = text.sub_all(rf"{_TRACKING}|{_FRAGMENT}|:(?:80|443)\b", "")
        return super().tidy(text.sub(r"^(\w+://)?(?:m|mobile)\.([^./]+\.)", "$1$2"))
