from gank.models.campaigns import Campaign, Candidate, Handout, Happening
from gank.models.catalogue import CatalogueEntry, Effect, MoveKind, StateKind, StateModifier
from gank.models.characters import Alteration, Character, Feat, LedgerLine, Swag
from gank.models.encounters import Combatant, Encounter
from gank.models.scenes import Cue, Presence, Scene, WaitingClash
