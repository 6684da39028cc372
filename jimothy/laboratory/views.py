"""The laboratory's pages. A trial is defined by its query string, and is never stored."""

from dataclasses import asdict, replace
from functools import partial
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from board import rate_limits, roles, site_cache
from board.forms.confirmation import Question
from board.forms.fields import whole_number
from board.forms.pages import form_page, posted
from board.forms.too_often import refused_if_too_often
from jimothy.laboratory import adopt_rules, inputs
from jimothy.laboratory.comparison import findings
from jimothy.laboratory.forms import AdoptionForm, TrialForm
from jimothy.laboratory.simulation.matchups import FEWEST_NATIONS, foes_for_each
from jimothy.laboratory.simulation.statistics import stats
from jimothy.models import HouseRulesVersion
from jimothy.regions.describe_rules import differences
from jimothy.rules.house_rules import HouseRules

HOW_TO_UNDO = "To undo it, choose “Moderate this ruling” on the ruling’s page, then “Overturn”."


@require_safe
@refused_if_too_often
def trial(request: HttpRequest) -> HttpResponse:
    version = HouseRulesVersion.in_force()
    today = version.figures
    form = TrialForm(request.GET, today)
    rules = form.trial() or today
    if rules != today:
        rate_limits.use(rate_limits.TRIALS, rate_limits.asker(request))
    over_the_world = request.GET.get("over") == "world"
    sample = partial(inputs.sample_of, version, from_the_world=over_the_world)
    field = site_cache.cached(("sample", version.pk, over_the_world), sample)
    sets = {"Today": today} | ({"Trial": rules} if rules != today else {})
    figures = urlencode(asdict(rules))
    query = f"{figures}&over=world" if over_the_world else figures
    context = {
        "form": form,
        "changes": differences(today, rules),
        "is_todays": form.is_valid() and rules == today and "damage_cap" in request.GET,
        "ideas": _ideas(today),
        "field": field,
        "over_the_world": over_the_world,
        "foes": foes_for_each(len(field.entrants)),
        "fewest": FEWEST_NATIONS,
        "findings": findings({name: (it, stats(field.entrants, it)) for name, it in sets.items()}),
        "figures": figures,
        "query": query,
        "link": f"{settings.SITE_URL}{request.path}?{query}#findings",
    }
    if rules != today:
        before = whole_number(request.GET.get("before"))
        context |= {"history": inputs.history(rules, before), "before": before}
        context |= {"adoption": AdoptionForm(), "how_to_undo": HOW_TO_UNDO}
    return render(request, "jimothy/laboratory/trial.html", context)


def _ideas(today: HouseRules) -> dict[str, str]:
    ideas = {
        "every attack deals at least 1": replace(today, minimum_damage=1),
        "twice the damage": replace(today, damage_divisor=max(today.damage_divisor // 2, 1)),
        "a special attack after three": replace(today, special_wait=3),
        "the original rules": HouseRules(),
    }
    return {words: urlencode(asdict(rules)) for words, rules in ideas.items() if rules != today}


@login_required
def adopt(request: HttpRequest) -> HttpResponse:
    governor = roles.signed_in_governor(request, "changes the house rules")
    rules = TrialForm(request.GET, HouseRulesVersion.in_force().figures).trial()
    if rules is None:
        return redirect(f"{reverse('jimothy:laboratory')}?{request.GET.urlencode()}")
    question = Question(
        "Adopt these house rules?",
        adopt_rules.figures_in_force,
        "jimothy",
        warning=f"Your ruling and its reason go in the public log. {adopt_rules.RUNNING_WARS} "
        + HOW_TO_UNDO,
        done="The trial is adopted. To undo it, choose “Moderate this ruling” below, "
        "then “Overturn”.",
    )
    return form_page(
        request,
        AdoptionForm(posted(request)),
        lambda data: adopt_rules.adopt(governor=governor, rules=rules, **data),
        question=question,
        title="Adopt a trial",
        intro=f"It becomes a ruling. {HOW_TO_UNDO}",
        button="Adopt this trial",
        game="jimothy",
    )
