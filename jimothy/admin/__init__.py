from jimothy.admin import message_boards, nations, requests, tools
