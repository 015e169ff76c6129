"""A real client talking to the real `besmc lsp`, with an editor's habits on top."""

import asyncio
import sys
from textwrap import dedent

import pytest
import pytest_asyncio
from lsprotocol import types
from pytest_lsp import ClientServerConfig, client_capabilities

SERVER = ClientServerConfig(server_command=[sys.executable, "-m", "besm_dsl", "lsp"])
CURSOR = "‸"


class Editor:
    def __init__(self, client, folder):
        self.client = client
        self.folder = folder
        self.versions = {}
        self.document = self.cursor = None

    def uri(self, name):
        return name if ":" in name else (self.folder / name).as_uri()

    async def type(self, text, name="sheet.besm"):
        """Set a file's unsaved text, put the cursor at the ‸ in it, and give the file's diagnostics."""
        text = dedent(text.replace("\r\n", "\0")).replace("\0", "\r\n")
        before = text.partition(CURSOR)[0].split("\n")
        self.cursor = types.Position(len(before) - 1, len(before[-1]))
        uri, text = self.uri(name), text.replace(CURSOR, "")
        self.document = types.TextDocumentIdentifier(uri)
        self.client.diagnostics.pop(uri, None)
        version = self.versions[uri] = self.versions.get(uri, 0) + 1
        if version == 1:
            item = types.TextDocumentItem(uri, "besm", version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        else:
            change = types.TextDocumentContentChangeWholeDocument(text)
            named = types.VersionedTextDocumentIdentifier(version, uri)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(named, [change]))
        return await self.diagnostics(name)

    async def diagnostics(self, name="sheet.besm", codes=None):
        """Wait for a file's diagnostics, or until they have these codes."""
        async with asyncio.timeout(60):
            while True:
                assert self.client.messages == []
                found = self.client.diagnostics.get(self.uri(name))
                if found is not None and codes in (None, [each.code for each in found]):
                    return list(found)
                await asyncio.sleep(0.005)

    def close(self, name):
        uri = self.uri(name)
        del self.versions[uri]
        self.client.text_document_did_close(
            types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri))
        )

    async def offers(self, text, name="sheet.besm", trigger=None):
        await self.type(text, name)
        context = trigger and types.CompletionContext(types.CompletionTriggerKind.TriggerCharacter, trigger)
        params = types.CompletionParams(self.document, self.cursor, context)
        return {item.label: item for item in (await self.client.text_document_completion_async(params)).items}

    async def hover(self, text):
        await self.type(text)
        hover = await self.client.text_document_hover_async(types.HoverParams(self.document, self.cursor))
        return hover and hover.contents.value

    async def definition(self, text):
        await self.type(text)
        found = await self.client.text_document_definition_async(
            types.DefinitionParams(self.document, self.cursor)
        )
        return [(each.uri.rpartition("/")[2], each.range.start.line) for each in found or ()]

    async def hints(self):
        whole = types.Range(types.Position(0, 0), types.Position(9999, 0))
        return await self.client.text_document_inlay_hint_async(types.InlayHintParams(self.document, whole))

    async def fixes(self, line):
        at = types.Range(types.Position(line, 0), types.Position(line, 0))
        params = types.CodeActionParams(self.document, at, types.CodeActionContext([]))
        return await self.client.text_document_code_action_async(params)

    async def formatting(self):
        params = types.DocumentFormattingParams(self.document, types.FormattingOptions(8, False))
        return list(await self.client.text_document_formatting_async(params))


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def client(request):
    """One server for each module, and for each position encoding that a test asks for."""
    capabilities = client_capabilities("neovim@v0.11.0")
    encoding = getattr(request, "param", "utf-16")
    capabilities.general.position_encodings = [encoding]
    capabilities.workspace.inlay_hint = types.InlayHintWorkspaceClientCapabilities(refresh_support=True)
    client = await SERVER.start()
    client.hints_are_stale = asyncio.Event()
    client.feature(types.WORKSPACE_INLAY_HINT_REFRESH)(lambda params: client.hints_are_stale.set())
    answer = await client.initialize_session(types.InitializeParams(capabilities))
    assert answer.capabilities.position_encoding == encoding
    yield client
    await client.shutdown_session()
    await client.stop()


@pytest.fixture
def editor(client, tmp_path):
    client.messages.clear()
    editor = Editor(client, tmp_path)
    yield editor
    for uri in list(editor.versions):
        editor.close(uri)
    assert client.messages == []
