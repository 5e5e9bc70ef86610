import { stripVTControlCharacters } from 'node:util';
import { type JSONRPCMessage, ReadBuffer, serializeMessage, type Transport } from '@modelcontextprotocol/client';
import { messageOf } from '../base/text.ts';
import { linkToChild } from '../proxy/child-link.ts';
import type { Link } from '../proxy/link.ts';

const KEPT_STDERR_LENGTH = 4_000;

/** The SDK's stdio transport ends only the process that it started, which may be a mere wrapper such as `npx`. */
export class ChildTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** How it ended, such as `it exited with code 1`. */
  ending: string | undefined;
  /** Why the command could not be run at all. */
  failure: Error | undefined;
  readonly #link: Link;
  readonly #ended: Promise<void>;
  readonly #messages = new ReadBuffer();
  #stderr = '';

  /** Its stderr is passed through to ours. */
  constructor(command: string, args: string[], sharesTerminal: boolean | undefined) {
    const onStderr = (text: string): void => {
      process.stderr.write(text);
      this.#stderr = (this.#stderr + text).slice(-KEPT_STDERR_LENGTH);
    };
    this.#link = linkToChild(command, args, ({ line }) => this.#receive(line), { onStderr, sharesTerminal });
    this.#ended = this.#untilEnd();
  }

  /** The end of what it wrote there, without colours. */
  get lastStderr(): string {
    return stripVTControlCharacters(this.#stderr).trimEnd();
  }

  async start(): Promise<void> {}

  async send(message: JSONRPCMessage): Promise<void> {
    this.#link.send({ message: {}, line: serializeMessage(message) });
  }

  /** Resolves once it and all that it started have ended. With a signal, it gets no moment in which to finish. */
  close(signal?: NodeJS.Signals): Promise<void> {
    this.#link.stop(signal);
    return this.#ended;
  }

  async #untilEnd(): Promise<void> {
    try {
      const code = await this.#link.ended;
      this.ending ??= `it exited with code ${code}`;
    } catch (error) {
      this.failure = error as Error;
    }
    this.onclose?.();
  }

  #receive(line: Buffer | string): void {
    try {
      this.#messages.append(Buffer.from(line));
    } catch (error) {
      // Hosts on the SDK close the connection too.
      this.ending = `it sent too long a message (${messageOf(error)})`;
      this.#link.stop('SIGTERM');
      return;
    }
    try {
      const message = this.#messages.readMessage();
      if (message) this.onmessage?.(message);
    } catch {
      // JSON that is no message is skipped, like any other stray line.
    }
  }
}
