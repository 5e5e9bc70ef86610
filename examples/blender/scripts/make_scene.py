"""Builds a scene to try. Arguments after `--`: the .blend or .glb to write, and how many objects to scatter."""

import math
import sys

import bpy

path, scattered = sys.argv[sys.argv.index("--") + 1 :]
scene = bpy.context.scene
scene.frame_end = 24
bpy.data.objects.remove(bpy.data.objects["Cube"])
for unused in list(bpy.data.materials):
    bpy.data.materials.remove(unused)


def finish(name, color):
    made = bpy.context.object
    material = bpy.data.materials.new(f"{name} paint")
    material.use_nodes = True
    material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (*color, 1)
    made.name = name
    made.data.materials.append(material)
    return made


bpy.ops.mesh.primitive_plane_add(size=40, location=(0, 0, -1))
finish("Floor", (0.5, 0.5, 0.5))
bpy.ops.mesh.primitive_monkey_add(size=2.5)
head = finish("Tête #1/2", (1, 0.2, 0))
bpy.ops.mesh.primitive_cone_add(radius1=0.5, depth=1, location=(0, 0, 1.5))
hat = finish("Hat", (0, 0.17, 0.45))
hat.parent = head
for frame, height, turn in [(1, 0.2, 0), (12, 1.2, 1.2), (24, 0.2, math.pi / 2)]:
    head.location.z, head.rotation_euler.z = height, turn
    head.keyframe_insert("location", frame=frame)
    head.keyframe_insert("rotation_euler", frame=frame)

crowd = bpy.data.collections.new("Crowd")
scene.collection.children.link(crowd)
for index in range(int(scattered)):
    copy = bpy.data.objects.new(f"Cone {index}", hat.data)
    copy.location = (-3 - index % 100, 3 + index // 100, -0.5)
    crowd.objects.link(copy)
scene.view_layers.new("No crowd").layer_collection.children["Crowd"].exclude = True

if path.endswith(".glb"):
    import numpy

    numpy.bool = bool
    bpy.ops.export_scene.gltf(filepath=path)
else:
    bpy.ops.wm.save_as_mainfile(filepath=path)
