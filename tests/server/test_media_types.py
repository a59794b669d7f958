import mimetypes


def test_the_pages_scripts_are_served_as_scripts_whatever_windows_registry_says(request):
    mimetypes.add_type("text/plain", ".js")
    served = request.getfixturevalue("api").get("/page/app.js")
    assert served.headers["content-type"].startswith("text/javascript")
