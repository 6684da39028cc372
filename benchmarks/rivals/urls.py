from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import include, path
from machina.apps.forum_conversation.models import Post


def floor(request: HttpRequest) -> HttpResponse:
    """The least that a board can do: load the user and 20 posts, or store one."""
    if request.method == "POST":
        reply = Post(topic_id=1, poster=request.user, content=request.POST["content"])
        Post.objects.bulk_create([reply])
        return redirect(request.path)
    posts = Post.objects.filter(pk__range=(481, 500)).values("poster__username", "content")
    return render(request, "floor.html", {"posts": posts})


urlpatterns = [
    path("healthz", lambda request: HttpResponse()),
    path("floor/", floor),
    path("", include("machina.urls")),
]
