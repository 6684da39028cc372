from jimothy.admin import nations, tools
