"""Skills that read the scene without rendering it."""

from collections import defaultdict

import bpy
from results import failure, success

MAX_CURVES = 8
CURVE_POINTS = 120


def get_scene_hierarchy():
    scene = bpy.context.scene
    # Object.children searches every object each time, which is too slow for a large scene.
    children = defaultdict(list)
    for each in scene.objects:
        children[each.parent].append(each)
    present = set(scene.objects)

    def object_node(each):
        detail = f"{len(each.data.polygons):,} faces" if each.type == "MESH" else each.type.lower()
        return {"label": each.name, "detail": detail, "children": [object_node(child) for child in children[each]]}

    def collection_node(collection):
        inner = [collection_node(child) for child in collection.children]
        roots = [object_node(each) for each in collection.objects if each.parent not in present]
        return {"label": collection.name, "detail": "collection", "children": inner + roots}

    tree = {"kind": "tree", "nodes": collection_node(scene.collection)["children"]}
    return success(f"The objects in {scene.name}", tree, objects=len(present))


def analyze_keyframes(object=None):
    actions = {each.name: action for each in bpy.context.scene.objects if (action := action_of(each))}
    name = object or max(actions, key=lambda each: len(moving_curves(actions[each])), default=None)
    if name not in actions:
        return failure("Nothing to chart", f"The animated objects are: {', '.join(list(actions)[:50]) or 'none'}")
    action = actions[name]
    first, last = action.frame_range
    curves = moving_curves(action)
    values = []
    for curve in (curves or list(action.fcurves))[:MAX_CURVES]:
        keys = {key.co.x for key in curve.keyframe_points}
        between = {first + (last - first) * step / CURVE_POINTS for step in range(CURVE_POINTS + 1)}
        label = f"{curve.data_path}[{curve.array_index}]"
        for frame in sorted(keys | between):
            point = {"frame": round(frame, 2), "value": round(curve.evaluate(frame), 4)}
            values.append({**point, "curve": label, "key": frame in keys})
    encoding = {
        "x": {"field": "frame", "type": "quantitative"},
        "y": {"field": "value", "type": "quantitative"},
        "color": {"field": "curve", "type": "nominal", "title": None},
    }
    line = {"mark": "line", "params": [{"name": "frames", "select": {"type": "interval", "encodings": ["x"]}}]}
    keyframes = {"mark": {"type": "point", "filled": True}, "transform": [{"filter": "datum.key"}]}
    chart = {"kind": "chart", "spec": {"data": {"values": values}, "encoding": encoding, "layer": [line, keyframes]}}
    return success(f"{name}: {action.name}", chart, moving_curves=len(curves), charted_at_most=MAX_CURVES)


def action_of(each):
    """Its liveliest action. The glTF importer keeps all but one in NLA tracks."""
    data = each.animation_data
    actions = [data.action, *(strip.action for track in data.nla_tracks for strip in track.strips)] if data else []
    return max(filter(None, actions), key=lambda action: len(moving_curves(action)), default=None)


def moving_curves(action):
    return [curve for curve in action.fcurves if len({round(key.co.y, 4) for key in curve.keyframe_points}) > 1]


def list_materials():
    items = []
    for material in bpy.data.materials:
        facts = material_facts(material)
        detail = "Textured" if facts["textured"] else f"Roughness {facts['roughness']:.2f}"
        items.append({"label": material.name, "color": facts["color"], "detail": detail})
    return success(f"{len(items)} materials", {"kind": "swatches", "items": items})


def describe(kind, name=None):
    """The facts of one object or material, or without a name, all names."""
    members = getattr(bpy.data, kind)
    if name is None:
        return success("Names", names=members.keys())
    facts = object_facts if kind == "objects" else material_facts
    return success(name, found=facts(members[name]) if name in members else None)


def object_facts(each):
    return {
        "name": each.name,
        "type": each.type,
        "parent": each.parent and each.parent.name,
        "location": list(each.location),
        "dimensions": list(each.dimensions),
        "materials": [slot.material.name for slot in each.material_slots if slot.material],
    }


def material_facts(material):
    nodes = material.node_tree.nodes if material.use_nodes else []
    inputs = next((node.inputs for node in nodes if node.type == "BSDF_PRINCIPLED"), None)
    linear = inputs["Base Color"].default_value if inputs else material.diffuse_color
    return {
        "name": material.name,
        "color": "#" + "".join(f"{round(srgb(channel) * 255):02x}" for channel in linear[:3]),
        "roughness": inputs["Roughness"].default_value if inputs else material.roughness,
        "textured": bool(inputs and inputs["Base Color"].is_linked),
    }


def srgb(linear):
    linear = min(1, max(0, linear))
    return 12.92 * linear if linear <= 0.0031308 else 1.055 * linear ** (1 / 2.4) - 0.055
