// The only script that the page runs as it loads. The rest is packed, to keep the page under the hosts' limit.
import { loadEngine } from '../ui/engines.ts';

void loadEngine('main');
