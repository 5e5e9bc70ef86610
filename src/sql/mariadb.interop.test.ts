import { startMariadb } from '../../test/support/engines/mysql.ts';
import { engineSuite } from './engine.suite.ts';

engineSuite('mysql', startMariadb);
