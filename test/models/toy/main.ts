// Writes the toy models, to try a server by hand: node -r @swc-node/register test/models/toy/main.ts [FOLDER]
import { writeToys } from './toy-model';

console.log(writeToys(process.argv[2]).join('\n'));
