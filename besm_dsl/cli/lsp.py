"""besmc lsp"""

from typing import Annotated

import typer

from besm_dsl.cli.inputs import CampaignOption, RootOption, where


def command(
    campaign: CampaignOption = None,
    root: RootOption = None,
    # Many editors add this flag by themselves.
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True,
) -> None:
    """Run the language server, which an editor starts and talks to over standard input and output."""
    from besm_dsl.lsp.server import server
    from besm_dsl.lsp.workspace import Workspace

    server.open = Workspace(*where(campaign, root))
    server.start_io()
