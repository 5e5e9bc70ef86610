import { startMariadb } from '../../test/support/engines/mariadb.ts';
import { engineSuite } from './engine.suite.ts';

engineSuite('mysql', startMariadb);
