// The `sign-in` and `sign-out` commands.
import type { Remote } from '../proxy/sign-in/grants.ts';
import { TokenFile } from '../proxy/sign-in/token-file.ts';
import { connectUpstream } from './upstream.ts';

/** Makes the requests with which a host starts. If the server asks for a sign-in, that happens as it would then. */
export async function runSignIn(server: Remote): Promise<void> {
  const upstream = await connectUpstream(server, { declaresApps: true });
  await upstream.forward('tools/list', {}).finally(upstream.close);
  const { token, path } = new TokenFile(server.url);
  const { origin } = server.url;
  console.log(token ? `Signed in to ${origin}. The tokens are in ${path}.` : `${origin} did not ask for a sign-in.`);
}

export async function runSignOut(url: URL): Promise<void> {
  const wasSignedIn = await new TokenFile(url).remove();
  console.log(wasSignedIn ? `Signed out of ${url.origin}.` : 'There was no sign-in for exactly this URL.');
}
