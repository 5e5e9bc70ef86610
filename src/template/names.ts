type WithoutOperator<Text> = Text extends `${'+' | '#' | '.' | '/' | ';' | '?' | '&'}${infer List}` ? List : Text;

type WithoutModifier<Text> = Text extends `${infer Name}:${string}` | `${infer Name}*` ? Name : Text;

type Listed<List, Found> = List extends `${infer First},${infer Rest}`
  ? Listed<Rest, Found | WithoutModifier<First>>
  : Found | WithoutModifier<List>;

type Collected<Template, Found = never> = Template extends `${string}{${infer Expression}}${infer Rest}`
  ? Collected<Rest, Listed<WithoutOperator<Expression>, Found>>
  : Found;

/** The names of a template's variables, or any string if the template is not known at compile time. */
export type VarNames<Template extends string> =
  Record<never, never> extends Record<Template, unknown> ? string : Extract<Collected<Template>, string>;
