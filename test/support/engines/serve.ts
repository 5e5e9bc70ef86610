import { Vitrine } from 'mcp-vitrine';
import { sqlSource } from 'mcp-vitrine/sql';
import { decodeSlice } from '../../../src/protocol/view-protocol.ts';
import { call, connect, textOf } from '../connect.ts';

/**
 * A server whose tool `rows` gives what `make(source)` does. `source` has the options of `sqlSource`, `vitrine` those of
 * the `Vitrine`, and `config` the tool's. The rest are those of `connect`.
 */
export async function serveSql({ dialect, run }, make, { source, vitrine: options, config = {}, ...connecting } = {}) {
  const errors = [];
  const vitrine = new Vitrine({ timeZone: 'UTC', onError: (error) => errors.push(error), ...options });
  const shop = vitrine.source('shop', sqlSource({ dialect, run, ...source }));
  const tool = vitrine.registerTool('rows', config, () => make(shop));
  return { vitrine, shop, tool, errors, ...asking(await connect(vitrine, connecting)) };
}

export function asking(client) {
  const view = async (handle, request) => textOf(await call(client, 'vitrine_view', { handle, ...request }));
  return {
    client,
    rows: (args) => call(client, 'rows', args),
    read: async (handle, question) => textOf(await call(client, 'vitrine_read_result', { handle, ...question })),
    show: (handle, question) => call(client, 'vitrine_show_result', { handle, ...question }),
    view,
    /** The answer, or the error's text. */
    async page(handle, query) {
      const reply = await view(handle, { ask: 'page', query });
      const first = decodeSlice(reply);
      if (!first) return reply;
      let json = first.text;
      for (let slice = 1; slice < first.total; slice++)
        json += decodeSlice(await view(handle, { ask: 'page', query, slice })).text;
      return JSON.parse(json);
    },
  };
}

/** A `run` whose statements wait while they match `held`, until they are released or their signal is aborted. */
export function holding(run, held) {
  const waiting = new Set();
  const state = {
    held,
    waiting,
    release() {
      state.held = undefined;
      for (const resume of waiting) resume();
    },
    async run(sql, params, context) {
      if (state.held?.test(sql)) {
        await new Promise((resolve, reject) => {
          const resume = () => waiting.delete(resume) && resolve();
          waiting.add(resume);
          context.signal.addEventListener('abort', () => waiting.delete(resume) && reject(context.signal.reason));
        });
      }
      return run(sql, params, context);
    },
  };
  return state;
}
