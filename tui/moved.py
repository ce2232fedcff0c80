"""Keeps a module importable under the name that it had before its folder was divided."""

import sys

TYPE_CHECKING = False  # Every command loads this module, and `typing` is slow to import.
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType

#: For each folder, the modules that were in its parent. `old:new` was renamed as well.
MOVED = {
    "app.background": "live",
    "app.flows": "draft_flow:draft edit_flow:edit origin_flow:origin pin_flow:pin "
    "remedy_flow:remedy store_flow:store tell_flow:tell editor errands",
    "app.keyboard": "actions key_press",
    "app.presenters.panes": "banner detail feed items meters outline",
    "app.presenters.review": "proposals notes trims receipts marks submissions remedies",
    "app.screens.queues": "review p6_review merge_review trim_review members receipt "
    "trim_dialogs comment",
    "app.screens.overlays": "dialogs words entry_form problems",
    "curate.accounting": "additions displaced placing put_back receipts tracing",
    "curate.classifying": "corrections cues first_sight followable older p6 pair_ways pairs "
    "recurrence rivals suggestion topics verdicts ways",
    "curate.history": "departures descriptions losses origins overwrites redo reversals routines",
    "curate.merging": "drafted grouping merge merge_conflicts:conflicts merge_draft:draft "
    "merge_naming:naming merge_reason:reason merge_repeats:repeats unlisted",
    "curate.rewriting": "condensing reverts rewrites submitted targets",
    "curate.sharing": "census panel turns twins",
    "curate.storing": "parcel upward upward_moves",
    "curate.trimming": "bundles caps filing keywords leavings outlets sections selection "
    "sentences shedding shedding_parcels shedding_steps shelving stages steering tidying titles "
    "trim trim_step:step",
    "history": "applier archive handover inbox lookout recorder runs sampler",
    "language.similarity": "cells nearness subjects",
    "language.verdicts": "belonging overlap verdict_model",
    "language.words": "lexicon numerals pieces quantities spelling terms wording wording_model",
    "model.history": "alert bursts decisions episodes growth operation rewrite submission traces",
    "model.masking": "known_secrets:known secret_names:names secret_shapes:shapes "
    "secret_values:values secrets veil",
    "model.text": "alignment annotations charsets conform diff encodings lines links "
    "placeholders removals restore splice statements three_way",
    "store.tables": "alerts blobs drafts history ledger removed_links rewrites samples sightings "
    "submissions",
    "store.writing": "attempt displaced first_format intent locks native pending post rescue "
    "slot system trail unrecorded writer",
}


def new_names() -> dict[str, str]:
    names = {}
    for folder, modules in MOVED.items():
        package = f"sevenfold.{folder}"
        for old, _, new in (module.partition(":") for module in modules.split()):
            names[f"{package.rpartition('.')[0]}.{old}"] = f"{package}.{new or old}"
    return names


class OldNames:
    """The last finder that Python asks, so it costs a current name nothing."""

    def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
        if not name.startswith("sevenfold.") or name not in new_names():
            return None
        from importlib.machinery import ModuleSpec

        return ModuleSpec(name, self)  # type: ignore[arg-type]

    def create_module(self, _: "ModuleSpec") -> None:
        return None

    def exec_module(self, stand_in: "ModuleType") -> None:
        from importlib import import_module

        sys.modules[stand_in.__name__] = import_module(new_names()[stand_in.__name__])
