// `env:NAME` as the value of `--url` or of a header. Every user of a machine can see a command line, so a secret is
// better kept in the environment. Hosts replace `${NAME}` themselves, which is why that is not the spelling.

/** The argument of `--header`: a name and a value. */
export const HEADER: RegExp = /^([\w-]+):\s*(.*)$/;

export function fromEnvironment(variable: string): string {
  return `env:${variable}`;
}

/** The variable that a value names, if it names one. */
export function variableIn(value: string): string | undefined {
  return /^env:(\w+)$/.exec(value)?.[1];
}
