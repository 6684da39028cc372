"""Importing the stat block that one nation earned elsewhere."""

import re
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.models import signed_in
from board.forms.pages import attempt, posted
from board.referee import Refusal
from jimothy.importing import services, stat_blocks
from jimothy.importing.forms import BlockForm, PasteForm
from jimothy.models import Nation
from jimothy.nations.views.lookups import own_nation
from jimothy.nations.views.verification import check_rate
from jimothy.nationstates import client
from jimothy.rules.stat_block import fault, nearest_legal

DISPATCH_LINK = re.compile(r"\S*page=dispatch/id=([0-9]{1,12})\S*", re.IGNORECASE)


@login_required
def stat_block(request: HttpRequest, slug: str) -> HttpResponse:
    """Parses a pasted stat block, shows it for correction, and sends it to the officers."""
    nation = own_nation(request, slug)
    context = {"title": f"Move {nation} in", "game": "jimothy", "linked": client.is_on()}
    if "level" in request.POST:
        data = request.POST.dict()
        if "nearest" in data:
            data.update(zip(("level", "max_hp", "modifier"), data["nearest"].split(), strict=False))
        return _check_block(request, nation, BlockForm(data), context, send="send" in data)
    form = PasteForm(posted(request))
    if form.is_valid():
        with attempt(form):
            source = _fetched(request, form.cleaned_data["source"])
            understood = {k: v for k, v in vars(stat_blocks.read(source)).items() if v is not None}
            block_form = BlockForm({"source": source, **understood})
            for name in block_form.fields:
                block_form.fields[name].error_messages["required"] = "We could not read this one."
            return _check_block(request, nation, block_form, context, send=False)
    return render(request, "jimothy/importing/stat_block.html", {"paste_form": form, **context})


def _fetched(request: HttpRequest, source: str) -> str:
    if not (link := DISPATCH_LINK.fullmatch(source)):
        return source
    if not client.is_on():
        raise Refusal("This site is not linked to NationStates. Paste the dispatch's text instead.")
    check_rate(request)
    return client.dispatch(link[1])[: stat_blocks.LONGEST]


def _check_block(
    request: HttpRequest, nation: Nation, form: BlockForm, context: dict[str, Any], send: bool
) -> HttpResponse:
    is_valid, block = form.is_valid(), form.block
    if block and fault(block):
        context |= {"fault": fault(block), "nearest": nearest_legal(block)}
    elif block and is_valid and send:
        with attempt(form):
            rest = {name: form.cleaned_data[name] for name in ("source", "association", "advanced")}
            services.ask_to_import(player=signed_in(request), nation=nation, block=block, **rest)
            messages.success(request, "An officer will look at it.")
            return redirect(nation)
    return render(request, "jimothy/importing/stat_block.html", {"form": form, **context})
