from gank.admin import campaigns, catalogue, characters, tools
