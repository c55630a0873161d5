/** Lambda's runtime in small: loads a handler from its file in plain Node, and answers each event that it is sent. */
import { pathToFileURL } from 'node:url';

const [file, name] = process.argv.slice(2);
const { [name]: handler } = await import(pathToFileURL(file).href);
process.on('message', async (event) => process.send(await handler(event, {})));
process.on('disconnect', () => process.exit());
process.send('ready');
