/** The origins that a page's `_meta.ui.csp` asks for. */
export type Domains = Partial<
  Record<'connectDomains' | 'resourceDomains' | 'frameDomains' | 'baseUriDomains', string[]>
>;

/** The specification's default policy, widened by what the page declared. */
export function contentSecurityPolicy(domains: Domains, bansDataImages: boolean): string {
  const sources = (key: keyof Domains, fallback = ''): string =>
    [domains[key] ?? []]
      .flat()
      .filter((origin) => /^[a-z]+:\/\/[\w.*:/-]+$/i.test(origin))
      .join(' ') || fallback;
  const resources = sources('resourceDomains');
  return [
    "default-src 'none'",
    `script-src 'self' 'unsafe-inline' ${resources}`,
    `style-src 'self' 'unsafe-inline' ${resources}`,
    `img-src ${bansDataImages ? "'none'" : `'self' data: ${resources}`}`,
    `media-src 'self' data: ${resources}`,
    `font-src ${resources || "'none'"}`,
    `connect-src ${sources('connectDomains', "'none'")}`,
    `frame-src ${sources('frameDomains', "'none'")}`,
    `base-uri ${sources('baseUriDomains', "'self'")}`,
  ].join('; ');
}
