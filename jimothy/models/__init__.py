from jimothy.models.house_rules import HouseRulesVersion
from jimothy.models.nations import LevelChange, Nation, Region
from jimothy.models.wars import Belligerent, War

__all__ = ["Belligerent", "HouseRulesVersion", "LevelChange", "Nation", "Region", "War"]
