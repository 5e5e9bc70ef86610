// The hosts that the preview can imitate. Real hosts differ from the specification, and a view must work on them all.

/** How a host departs from the official bridge. */
export interface Profile {
  about: string;
  /** What of a result reaches the view. */
  delivers?: 'no _meta' | 'content';
  /** What it does with the view's calls and reads: by default it passes both on. */
  proxies?: 'tools' | 'resources' | 'neither' | 'without answering' | 'without declaring' | 'to a lost result';
  /** It offers no download, message, link, model context or fullscreen. */
  bare?: boolean;
  /** It sends no result to a view after the page has been reloaded. */
  forgetsResult?: boolean;
  /** It keeps a view's state over a reload. */
  keepsState?: boolean;
  /** It also sends the input and the result of the view's own calls as notifications, around its answer. */
  echoes?: 'before answering' | 'after answering';
  /** What goes before each tool's name in `toolInfo`. The view's calls are refused without it. */
  prefix?: string;
  /** It puts the prefix before the view's calls itself, so a name that has one already is refused. */
  addsPrefix?: boolean;
  ignoresView?: boolean;
  asksForOldPage?: boolean;
  bansDataImages?: boolean;
  /** How much of each edge of the frame it says is covered, in pixels. */
  safeAreaInsets?: { top: number; right: number; bottom: number; left: number };
}

export const PROFILES: Readonly<Record<string, Profile>> = {
  standard: { about: 'Does as the official bridge does' },
  echo: {
    about: "Sends tool-result after the view's own calls too, as the specification has it",
    echoes: 'before answering',
  },
  'echo-late': {
    about: 'The same, but after its answer, and strips _meta',
    echoes: 'after answering',
    delivers: 'no _meta',
  },
  'no-meta': { about: 'Strips _meta from results', delivers: 'no _meta' },
  'content-only': { about: 'Delivers content only', delivers: 'content' },
  'tools-only': { about: 'Strips _meta; passes on calls but not reads', delivers: 'no _meta', proxies: 'tools' },
  'resources-only': {
    about: 'Strips _meta; passes on reads but not calls',
    delivers: 'no _meta',
    proxies: 'resources',
  },
  gateway: {
    about: "Puts a prefix before tools' names; passes on calls but not reads",
    prefix: 'shop__',
    proxies: 'tools',
  },
  'gateway-no-meta': { about: 'The same, and strips _meta', prefix: 'shop__', proxies: 'tools', delivers: 'no _meta' },
  'adds-prefix': {
    about: "Names the tool with a prefix, but adds that to the view's calls itself",
    prefix: 'shop__',
    addsPrefix: true,
  },
  'no-proxy': { about: 'Passes on neither calls nor reads', proxies: 'neither' },
  isolated: { about: 'Strips _meta, and passes on nothing', delivers: 'no _meta', proxies: 'neither' },
  undeclared: {
    about: 'Strips _meta; passes on calls without saying so',
    delivers: 'no _meta',
    proxies: 'without declaring',
  },
  silent: {
    about: 'Strips _meta, and never answers calls or reads',
    delivers: 'no _meta',
    proxies: 'without answering',
  },
  'no-handshake': { about: 'Never answers the view at all', ignoresView: true },
  'no-result': { about: 'Sends no result after you reload this page', forgetsResult: true },
  'saved-state': {
    about: "Sends the view's saved state, and no result, after you reload this page",
    forgetsResult: true,
    keepsState: true,
  },
  'old-page': { about: "Asks for an earlier version's page", asksForOldPage: true },
  'no-data-images': { about: 'Bans data: images', bansDataImages: true },
  'safe-area': {
    about: "Says that the frame's edges are covered, as on a phone",
    safeAreaInsets: { top: 47, right: 20, bottom: 34, left: 30 },
  },
  expired: { about: 'Strips _meta, and the handle has expired', delivers: 'no _meta', proxies: 'to a lost result' },
  minimal: { about: 'No downloads, messages, links, model context or fullscreen', bare: true },
};
