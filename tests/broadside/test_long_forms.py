from urllib.parse import urlencode

import pytest
from django.core.exceptions import TooManyFieldsSent
from django.http import QueryDict
from django.test import RequestFactory
from hypothesis import example, given
from hypothesis import strategies as st

from broadside.long_forms import long_forms

PIECES = ["a", "&", "=", "+", "%", "%26", "%3D", "%00", "%e6%9d", "%B1", "%zz", "#", "\n", "é", ";"]
mangled = st.lists(st.sampled_from(PIECES)).map("".join)
well_formed = st.lists(st.tuples(st.text(max_size=2), st.text())).map(urlencode)


def read(body):
    request = RequestFactory().post("/", body, "application/x-www-form-urlencoded")
    return long_forms(lambda it: (list(it.POST.lists()), list(it.FILES)))(request)


@given(well_formed | mangled)
@example(urlencode({"text": "東😀\r\n\t &=+%#" * 2000, "empty": ""}))
@example("a=%ff%e6%9d&a=%&&b")
def test_a_form_reads_as_django_would_read_it(body):
    assert read(body) == (list(QueryDict(body.encode()).lists()), [])


def test_too_many_fields_are_still_refused():
    with pytest.raises(TooManyFieldsSent):
        read("a=1&" * 1000)
