from typing import Any

from django.forms.renderers import TemplatesSetting
from django.template.loader import get_template

WIDGETS, LABEL = "django/forms/widgets/", "django/forms/label.html"
ERRORS = "django/forms/errors/"
INPUTS = "text", "number", "checkbox", "hidden"
# Django's templates for these include others, for each input and each option, which is slow.
REPLACED = {
    LABEL: "forms/label.jinja",
    f"{WIDGETS}select.html": "forms/select.jinja",
    **{f"{WIDGETS}{it}.html": "forms/choices.jinja" for it in ("checkbox_select", "radio")},
    **{f"{WIDGETS}{it}.html": "forms/input.jinja" for it in INPUTS},
}


class Renderer(TemplatesSetting):
    """Renders fields and widgets with Jinja2, which is several times as fast."""

    form_template_name = "forms/form.html"
    field_template_name = "forms/field.jinja"

    def render(self, template_name: str, context: dict[str, Any], request: Any = None) -> str:
        """The admin renders an empty list of errors twice for each field."""
        if template_name.startswith(ERRORS) and not context["errors"]:
            return ""
        return super().render(template_name, context, request)

    def get_template(self, template_name: str) -> Any:
        is_jinja = template_name.startswith((WIDGETS, LABEL)) or template_name.endswith(".jinja")
        name = REPLACED.get(template_name, template_name)
        return get_template(name, using="jinja2" if is_jinja else "django")
