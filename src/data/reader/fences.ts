const FENCED = /^```(json[lc]?|ndjson|[ct]sv|text)?[ \t]*[\r\n]+([\s\S]*)[\r\n]```$/i;

export function unfenced(text: string): string {
  return FENCED.exec(text.trim())?.[2] ?? text;
}
