import type { Json } from '../../../../base/json.ts';
import { isObject } from '../../../../base/json.ts';
import type { Shape } from '../../schema.ts';
import { same } from '../check/values.ts';

/** Whether the control for this shape can show the value, with `room` for that many items. */
export function holds(shape: Shape, value: Json, room: number = Infinity): boolean {
  const isOption = (item: Json): boolean =>
    'options' in shape && shape.options.some((option) => same(option.value, item));
  switch (shape.type) {
    case 'string':
    case 'boolean':
      return typeof value === shape.type;
    case 'number':
    case 'integer':
      return typeof value === 'number';
    case 'choice':
      return isOption(value);
    case 'choices':
      return Array.isArray(value) && value.length <= room && value.every(isOption);
    case 'object':
      return isObject(value);
    case 'array':
      return Array.isArray(value) && value.length <= room;
    case 'tuple':
      return Array.isArray(value) && value.length <= shape.items.length;
    case 'constant':
      return same(shape.value, value);
    default:
      return true;
  }
}
