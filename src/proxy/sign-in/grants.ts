// The two ways to get tokens from an authorization server, both by the SDK's flow: a refresh, and a code from the browser.
import {
  AuthorizationServerMismatchError,
  assertSecureTokenEndpoint,
  auth,
  type FetchLike,
  IssuerMismatchError,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  OAuthError,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { clip, messageOf } from '../../base/text.ts';
import { parsedNow } from '../message.ts';
import { withoutSecrets } from '../remote/secrets.ts';
import type { Callback } from './browser.ts';
import type { Saved } from './token-file.ts';

/** A server at a URL, as the command line gives it. */
export interface Remote {
  url: URL;
  headers: Record<string, string>;
  /** The user's own OAuth client, for a server that registers none. */
  clientId?: string;
  callbackPort?: number;
}

/** What a server's refusal asks for. */
export interface Challenge {
  scope?: string;
  resourceMetadataUrl?: URL;
}

/** The server has no authorization server, so its 401 is about something else, such as an API key. */
export class NoOAuth extends Error {}

/** The authorization server is down, so the same may work later. */
export class Outage extends Error {}

const METADATA_MS = 15_000;
/** A code or a refresh token is spent once it is sent, so to give up on the answer may cost the whole sign-in. */
const POST_MS = 90_000;
/** How the codes start with which OAuth refuses a grant or a client. */
const REFUSAL = /^(invalid_|unauthorized_client|unsupported_grant_type|access_denied)/;
const PASSING_ERRORS = ['server_error', 'temporarily_unavailable'];

interface Answer {
  origin: string;
  status: number;
  /** The `error` in its JSON. */
  error: unknown;
}

/** One try at getting tokens. It changes nothing that is saved, and its errors are fit for the model to read. */
export class Grant {
  client: StoredOAuthClientInformation | undefined;
  tokens: StoredOAuthTokens | undefined;
  readonly #server: Remote;
  readonly #challenge: Challenge;
  #discovery: OAuthDiscoveryState | undefined;
  #verifier = '';
  /** Why the authorization server could not answer, if it could not. */
  #outage: string | undefined;
  /** The answer to the last POST, unless that told of an outage. */
  #answer: Answer | undefined;

  constructor(server: Remote, challenge: Challenge, client: Saved['client']) {
    const { clientId } = server;
    this.#server = server;
    this.#challenge = challenge;
    const issuer = client?.client_id === clientId ? client?.issuer : undefined;
    this.client = clientId ? { client_id: clientId, issuer } : client;
  }

  /** Gives what to save. It has no tokens if the person must sign in again. Rejects with an `Outage`. */
  async refresh(tokens: StoredOAuthTokens): Promise<Saved> {
    const revoked: Saved = {};
    const unsent = [tokens];
    const provider: OAuthClientProvider = {
      // The SDK goes on to the browser after any failure, even an outage. This provider opens none.
      ...this.#provider({ url: 'http://127.0.0.1/callback', state: '' }),
      saveClientInformation: undefined,
      // It also starts over after some errors, and must not send the refresh token again.
      tokens: () => unsent.pop(),
      invalidateCredentials: (what) => {
        if (what === 'client' || what === 'tokens') revoked[what] = undefined;
      },
    };
    await this.#auth(provider).catch(() => {});
    if (this.tokens) return { tokens: { scope: tokens.scope, ...this.tokens } };
    const obstacle = this.#outage ?? this.#obstacle();
    if (!obstacle) return revoked;
    throw new Outage(`${obstacle} The sign-in is kept, so try again later. If this lasts, run mcp-vitrine sign-out.`);
  }

  /** Registers a client if need be, and gives the link at which the person signs in. */
  async start(callback: Callback): Promise<URL> {
    let link = this.#server.url;
    const redirectToAuthorization = (url: URL): void => {
      link = url;
    };
    await this.#auth({ ...this.#provider(callback), redirectToAuthorization }).catch((error: unknown) => {
      const { authorizationServerMetadata: metadata, resourceMetadata } = this.#discovery ?? {};
      if (this.#discovery && !metadata && !resourceMetadata && !this.#outage) throw new NoOAuth();
      if (!metadata || metadata.registration_endpoint || this.client) throw this.#explain(error);
      throw new Error(
        `It does not register clients. Register one at ${metadata.issuer}, and pass --client-id and --callback-port.`,
      );
    });
    if (!isSecure(link)) throw new Error('Its sign-in page is not at an https address.');
    if (!isSecure(this.#server.url)) throw new Error('Tokens are sent only over https, or to this machine.');
    return link;
  }

  /** Trades the browser's answer for tokens. The SDK first checks that the answer is from the right issuer. */
  async finish(callback: Callback, answer: URLSearchParams): Promise<void> {
    const options = { authProvider: this.#provider(callback), fetch: this.#fetch };
    [this.#outage, this.#answer] = [undefined, undefined];
    await new StreamableHTTPClientTransport(this.#server.url, options).finishAuth(answer).catch((error: unknown) => {
      if (!(error instanceof OAuthError) || this.#answer || this.#outage) throw this.#explain(error);
      const words = error.message === error.code ? error.code : `${error.code} (${error.message})`;
      throw new Error(`The sign-in page answered ${printable(words)}.`);
    });
  }

  /** What kept a refresh from the authorization server. Nothing if that refused it, or is not the tokens' issuer. */
  #obstacle(): string | undefined {
    if (!this.#answer) {
      return this.#discovery?.authorizationServerMetadata ? undefined : 'Its authorization server was not found.';
    }
    const { origin, status, error } = this.#answer;
    // A balancer's 403 or 404 may be JSON with an `error` too.
    const isOAuth = typeof error === 'string' && (status <= 401 || REFUSAL.test(error));
    return isOAuth && !PASSING_ERRORS.includes(error)
      ? undefined
      : `${origin} answered HTTP ${status}, with no tokens.`;
  }

  #auth(provider: OAuthClientProvider): Promise<unknown> {
    return auth(provider, { ...this.#challenge, serverUrl: this.#server.url, fetchFn: this.#fetch });
  }

  #provider({ url, state }: Pick<Callback, 'url' | 'state'>): OAuthClientProvider {
    const { clientId } = this.#server;
    const secret = clientId && process.env.MCP_VITRINE_CLIENT_SECRET;
    const register = (client: StoredOAuthClientInformation): void => {
      this.client = clientId ? { client_id: clientId, issuer: client.issuer } : client;
    };
    return {
      redirectUrl: url,
      clientMetadata: {
        client_name: 'mcp-vitrine',
        redirect_uris: [url],
        grant_types: ['authorization_code', 'refresh_token'],
        response_types: ['code'],
        token_endpoint_auth_method: 'none',
      },
      // Its warnings quote the authorization server, which may quote a token.
      sdkLogger: {},
      state: () => state,
      clientInformation: () => this.client && { ...this.client, ...(secret && { client_secret: secret }) },
      // Without this, the SDK refuses to take the user's own client to another issuer.
      saveClientInformation: clientId && this.client?.issuer ? undefined : register,
      tokens: () => undefined,
      saveTokens: (tokens) => {
        this.tokens = tokens;
      },
      redirectToAuthorization: () => {},
      codeVerifier: () => this.#verifier,
      saveCodeVerifier: (verifier) => {
        this.#verifier = verifier;
      },
      discoveryState: () => this.#discovery,
      saveDiscoveryState: (discovery) => {
        this.#discovery = discovery;
      },
    };
  }

  /** Notes whether a failure was a refusal or an outage, which the SDK's errors do not tell. */
  readonly #fetch: FetchLike = async (url, init) => {
    const { origin } = new URL(url);
    // The user's headers are for the server alone, where a gateway may want them on every request.
    const headers = new Headers(origin === this.#server.url.origin ? this.#server.headers : {});
    for (const [name, value] of new Headers(init?.headers)) headers.set(name, value);
    const isPost = init?.method === 'POST';
    try {
      const signal = AbortSignal.timeout(isPost ? POST_MS : METADATA_MS);
      const response = await fetch(url, { ...init, headers, signal });
      // A connection that breaks half way is an outage too.
      const { error } = parsedNow(await response.clone().text());
      const { status } = response;
      if (status >= 500 || status === 408 || status === 429) this.#outage = `${origin} answered HTTP ${status}.`;
      else if (isPost) [this.#outage, this.#answer] = [undefined, { origin, status, error }];
      return response;
    } catch (error) {
      this.#outage = `${origin} did not answer (${messageOf((error as Error).cause ?? error)}).`;
      throw error;
    }
  };

  /** An answer to a POST may hold a secret, so no error that quotes one is passed on. */
  #explain(error: unknown): Error {
    if (this.#outage) return new Outage(this.#outage);
    if (error instanceof IssuerMismatchError && error.kind === 'authorization_response') {
      return new Error('The answer did not come from its authorization server.');
    }
    if (error instanceof AuthorizationServerMismatchError) {
      return new Error('It has changed its authorization server. If your client is for the new one, sign out first.');
    }
    if (error instanceof OAuthError) return new Error(`Its authorization server answered ${printable(error.code)}.`);
    if (error instanceof SyntaxError || (error as Error).name === 'ZodError') {
      return new Error("Its authorization server's answer is not valid OAuth.");
    }
    return new Error(printable(withoutSecrets(messageOf(error), this.#server)));
  }
}

function isSecure(url: URL): boolean {
  try {
    return /^https?:$/.test(assertSecureTokenEndpoint(url).protocol);
  } catch {
    return false;
  }
}

/** A terminal would obey control characters. */
function printable(text: string): string {
  return clip(text.replace(/\p{Cc}+/gu, ' '), 300);
}
