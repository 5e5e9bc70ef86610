import { ANY, checkOptions, STRING } from '../base/options.ts';

/** A URI's variable could not be converted. The client gets invalid params, with the variable's name in `data`. */
export class InvalidVarsError extends Error {
  override readonly name = 'InvalidVarsError';
  /** Absent when the fault is not in one variable. */
  readonly variable: string | undefined;

  constructor(message = 'The variables in the URI are not valid.', options?: { variable?: string; cause?: unknown }) {
    super(message, options);
    checkOptions('options of InvalidVarsError', options, { variable: STRING, cause: ANY });
    this.variable = options?.variable;
  }
}
