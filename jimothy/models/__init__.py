from jimothy.models.budget import RequestBudget
from jimothy.models.house_rules import HouseRulesVersion
from jimothy.models.message_boards import BoardPost, BoardWar, Confirmation, MessageBoard
from jimothy.models.moving_in import StatBlockImport
from jimothy.models.nations import FormerName, LevelChange, LevelPenalty, Nation, Region
from jimothy.models.wars import Belligerent, War
