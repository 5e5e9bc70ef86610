// Tells from a screenshot whether charts and images were painted, which their elements alone do not show.

export const PICTURES = '.chart-frame, .picture';
/** Text, axes and backgrounds are grey, and marks and the sample images are not. */
const LEAST_CHROMA = 40;

/** How many coloured pixels each chart and image has on the screen. Those scrolled out of sight are left out. */
export async function inkOfPictures({ driver }, view) {
  const boxes = await view.run(readBoxesInSight, PICTURES);
  if (boxes.length === 0) return [];
  const frame = await view.frame();
  const { data, width, channels } = await driver.screenshot();
  return boxes.map(({ left, top, right, bottom }) => {
    let ink = 0;
    for (let y = Math.ceil(frame.y + top); y < frame.y + bottom; y++) {
      for (let x = Math.ceil(frame.x + left); x < frame.x + right; x++) {
        const at = (y * width + x) * channels;
        const color = data.subarray(at, at + 3);
        if (Math.max(...color) - Math.min(...color) >= LEAST_CHROMA) ink++;
      }
    }
    return ink;
  });
}

function readBoxesInSight(selector) {
  return [...document.querySelectorAll(selector)].flatMap((picture) => {
    const box = picture.getBoundingClientRect();
    const room = picture.closest('.scroller')?.getBoundingClientRect();
    return room && box.top + box.height / 2 > room.bottom ? [] : [box.toJSON()];
  });
}
