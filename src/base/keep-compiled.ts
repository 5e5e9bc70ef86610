const specimens: object[] = [];

/**
 * V8 drops the compiled code of a class at a full garbage collection that finds no instance of it, and the next table
 * would then be packed at half the speed. An instance that is given here stays for the life of the process.
 */
export function keepCompiled(...instances: object[]): void {
  specimens.push(...instances);
}
