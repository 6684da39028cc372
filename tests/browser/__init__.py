# Or else Chromium calls its makers.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
FULL_BROWSER = "chromium", "chromium-browser"
