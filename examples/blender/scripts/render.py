"""Skills that render, with Cycles on the CPU, which needs no display."""

import base64
import os
import tempfile
import time

import bpy
from mathutils import Vector
from results import emit, success


def render_frames(count, step, start=None, **quality):
    scene = prepare(**quality)
    first = scene.frame_start if start is None else start
    images, rows = [], []
    for done in range(count):
        frame = first + done * step
        emit("progress", {"progress": done, "total": count, "message": f"Rendering frame {frame}"})
        image, seconds = render(frame)
        images.append(image)
        rows.append([frame, seconds, round(len(image["data"]) * 0.75 / 1024, 1)])
    gallery = {"kind": "gallery", "images": images}
    table = {"kind": "table", "headers": ["Frame", "Seconds", "Size (KiB)"], "rows": rows}
    return success(f"Rendered {count} frames", {"kind": "dashboard", "components": [gallery, table]})


def screenshot(frame=None, **quality):
    scene = prepare(**quality)
    image, _ = render(scene.frame_current if frame is None else frame)
    return success(f"The view from {scene.camera.name}", {**image, "showModel": True})


def get_render_stats(**quality):
    scene = prepare(**quality)
    layers = [layer for layer in scene.view_layers if layer.use]
    times = []
    for done, layer in enumerate(layers):
        emit("progress", {"progress": done, "total": len(layers), "message": f"Rendering {layer.name}"})
        for other in layers:
            other.use = other == layer
        times.append({"layer": layer.name, "seconds": render(scene.frame_current)[1]})
    encoding = {
        "y": {"field": "layer", "type": "nominal", "sort": "-x", "title": None},
        "x": {"field": "seconds", "type": "quantitative"},
    }
    spec = {"data": {"values": times}, "mark": "bar", "encoding": encoding}
    return success("Render time by view layer", {"kind": "chart", "spec": spec}, samples=scene.cycles.samples)


def prepare(width, samples, transparent):
    scene = bpy.context.scene
    settings = scene.render
    height = round(width * settings.resolution_y / settings.resolution_x)
    settings.resolution_x, settings.resolution_y, settings.resolution_percentage = width, max(height, 4), 100
    settings.engine, settings.film_transparent = "CYCLES", transparent
    # A scene's own compositor may write files.
    settings.use_compositing = settings.use_sequencer = False
    settings.image_settings.file_format, settings.image_settings.color_mode = "PNG", "RGBA"
    scene.cycles.device, scene.cycles.samples, scene.cycles.use_denoising = "CPU", samples, False
    scene.camera = scene.camera or next((each for each in scene.objects if each.type == "CAMERA"), None)
    if not scene.camera:
        add_camera(scene)
    if not scene.world:
        scene.world = bpy.data.worlds.new("World")
        scene.world.color = (0.8, 0.8, 0.8)
    return scene


def add_camera(scene):
    """A glTF file often has none, so one is placed to see every mesh."""
    meshes = [each for each in scene.objects if each.type == "MESH"]
    corners = [each.matrix_world @ Vector(corner) for each in meshes for corner in each.bound_box] or [Vector()]
    low, high = (Vector(map(pick, zip(*corners))) for pick in (min, max))
    distance = max((high - low).length, 0.01) * 2.4
    direction = Vector((0.5, -1, 0.4)).normalized()
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.camera.location = (low + high) / 2 + direction * distance
    scene.camera.rotation_euler = direction.to_track_quat("Z", "Y").to_euler()
    scene.camera.data.clip_start, scene.camera.data.clip_end = distance / 100, distance * 10
    scene.collection.objects.link(scene.camera)


def render(frame):
    """The frame as image content, and the seconds that it took."""
    bpy.context.scene.frame_set(frame)
    started = time.perf_counter()
    bpy.ops.render.render()
    seconds = round(time.perf_counter() - started, 3)
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "frame.png")
        bpy.data.images["Render Result"].save_render(path)
        with open(path, "rb") as file:
            data = base64.b64encode(file.read()).decode()
    return {"kind": "image", "data": data, "mime": "image/png", "alt": f"Frame {frame}"}, seconds
