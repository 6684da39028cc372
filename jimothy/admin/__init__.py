from jimothy.admin import nations, requests, tools
