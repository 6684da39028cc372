from gank.admin import catalogue, characters, tools
