import { requireScopes } from '@modelcontextprotocol/server';
import { json, NotFoundError, text, uriTemplate, Vitrine } from 'mcp-vitrine';
import { directory, file } from 'mcp-vitrine/node';

const vitrine = new Vitrine();
const settings = { theme: 'dark' };
const shots = new Map([['intro', [{ seconds: 4.2 }]]]);

// #region basics
const registration = vitrine
  .resource('config://app', 'config', 'Settings', () => json(settings))
  .withTitle('Settings')
  .add();

vitrine
  .template('shots://{shot}/frames/{frame}{?layer}', 'frame', 'One frame', ({ vars }) => {
    const frame = shots.get(vars.get('shot'))?.[vars.int('frame')]; // names are checked at compile time
    if (!frame) throw new NotFoundError();
    return json({ ...frame, layer: vars.lookup('layer') });
  })
  .add();

vitrine.notifyUpdated('config://app');
registration.remove();
// #endregion

// #region listing
vitrine
  .template('shots://{shot}/notes', 'notes', 'Notes on a shot', ({ vars }) => text(`Notes on ${vars.get('shot')}`))
  .withList(() => [...shots.keys()].map((shot) => ({ vars: { shot }, name: shot })))
  .withComplete('shot', (typed) => [...shots.keys()].filter((shot) => shot.startsWith(typed)))
  .withScopeChallenge(requireScopes('notes:read'))
  .add();
// #endregion

// #region matcher
const items = uriTemplate('shop://items{/id}{?page,size}');
items.match('shop://items/7?size=5')?.toJSON(); // { id: '7', size: '5' }
items.expand({ id: 'a/b', page: 2 }); // 'shop://items/a%2Fb?page=2'
// #endregion

// #region files
directory(vitrine, 'docs://', './docs', { include: '**/*.md', exclude: 'drafts', watch: true });
vitrine.resource('project://readme', 'readme', 'The README', () => file('./README.md')).add();
// #endregion
