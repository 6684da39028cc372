from gank.models.campaigns import Campaign, Candidate, Handout, NarratorAction
from gank.models.catalogue import CatalogueEntry, Effect, MoveKind, StateKind, StateModifier
from gank.models.characters import Alteration, Character, Feat, LedgerLine, Proposal, Swag
from gank.models.encounters import Combatant, Encounter
from gank.models.scenes import Scene, SceneChallenge, SceneCharacter, SceneTask, WaitingClash
