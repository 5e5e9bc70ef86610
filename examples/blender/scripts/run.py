"""Opens a scene, runs one skill, and prints its result. Arguments after `--`: scene, skill, JSON arguments."""

import json
import sys
from pathlib import Path

import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))

import inspect_scene  # noqa: E402
import render  # noqa: E402
from results import emit, failure  # noqa: E402

SKILLS = {
    "analyze_keyframes": inspect_scene.analyze_keyframes,
    "describe": inspect_scene.describe,
    "get_render_stats": render.get_render_stats,
    "get_scene_hierarchy": inspect_scene.get_scene_hierarchy,
    "list_materials": inspect_scene.list_materials,
    "render_frames": render.render_frames,
    "screenshot": render.screenshot,
}


def open_scene(path):
    if path.lower().endswith(".blend"):
        bpy.ops.wm.open_mainfile(filepath=path, use_scripts=False)
        return
    import numpy

    # Blender 3.4's importer uses a name that NumPy has since dropped.
    numpy.bool = bool
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=path)


path, skill, arguments = sys.argv[sys.argv.index("--") + 1 :]
try:
    open_scene(path)
    emit("result", SKILLS[skill](**json.loads(arguments)))
except Exception as error:
    emit("result", failure(f"{skill} failed", str(error).strip()))
