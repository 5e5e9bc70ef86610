// Node's fetch gives up on a server that is silent for 300 seconds. A tool may take longer, and a stream of notifications
// may be quiet for days.

interface Dispatcher {
  dispatch(request: object, handler: unknown): boolean;
}

/** Where Node's fetch keeps the dispatcher that it uses, newest first. That one knows of any HTTP proxy that is set up. */
const SLOTS = ['undici.globalDispatcher.2', 'undici.globalDispatcher.1'].map((name) => Symbol.for(name));

const dispatcher: Dispatcher = {
  dispatch(request, handler) {
    const usual: Dispatcher = SLOTS.map((slot) => Reflect.get(globalThis, slot)).find(Boolean);
    return usual.dispatch({ ...request, headersTimeout: 0, bodyTimeout: 0 }, handler);
  },
};

/** Waits until its signal is aborted. A connection that has died is still noticed, by TCP's keep-alive. */
export const patientFetch: typeof fetch = (url, init) => fetch(url, { ...init, dispatcher } as RequestInit);
