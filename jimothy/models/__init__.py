from jimothy.models.house_rules import HouseRulesVersion
from jimothy.models.imports import Claim, StatBlockImport
from jimothy.models.nations import FormerName, LevelChange, LevelPenalty, Nation, Region
from jimothy.models.rate_limit import RequestBudget
from jimothy.models.rmb import Confirmation, Rmb, RmbPost, RmbWar
from jimothy.models.wars import Belligerent, War
