"""Compiles the sheets of one file, each under the settings, rules and templates that reach it."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from besm_dsl.base import limits
from besm_dsl.base.diagnostics import Code, Diagnostic
from besm_dsl.base.names import match_key
from besm_dsl.base.source import Span
from besm_dsl.project.campaign import FILE_NAME, Campaign
from besm_dsl.project.environment import environment_named, extended
from besm_dsl.project.files import ProjectArtwork
from besm_dsl.project.imports import ImportResolver
from besm_dsl.project.memory import Memory, SheetResult
from besm_dsl.project.model import SheetEnvironment
from besm_dsl.project.outline import settings_in
from besm_dsl.project.project import Project
from besm_dsl.semantics.check.campaign import Authority
from besm_dsl.semantics.check.settings import check_settings
from besm_dsl.semantics.compiler import compile_sheet
from besm_dsl.semantics.encounter import Encounter
from besm_dsl.semantics.environment import Environment, Reporter
from besm_dsl.semantics.resolve.model import ResolvedBlock
from besm_dsl.semantics.resolve.settings import Settings, SharedSettings, misplaced_count, read_settings
from besm_dsl.semantics.sheet import Sheet
from besm_dsl.semantics.slips.layout import unused_template
from besm_dsl.syntax import keys
from besm_dsl.syntax.ast import Field, SheetSource

_LONGEST_BRIEF_FILE = 20_000


class FileCompiler:
    def __init__(self, path: Path, project: Project, memory: Memory | None, brief: bool) -> None:
        self.is_for_editor, memory = memory is not None, memory or Memory()
        self.path, self.real, self.root = path, project.resolve(path), project.root_of(path)
        self.project = project
        self.outline = project.outline_within(path, self.root, memory.parse)
        self.results = memory.results
        # A long file is worked out whole, since that is what might pass a limit.
        self.is_brief = brief and len(self.outline.document.source.text) <= _LONGEST_BRIEF_FILE
        self.is_brief &= not self.outline.encounters
        self.campaign: Campaign | None = None
        self.reporter = Reporter()
        self.problems = self.reporter.problems
        self.sheets: list[Sheet] = []
        self.resolved: dict[int, ResolvedBlock] = {}
        self.environments: list[SheetEnvironment] = []
        self.inputs = {self.real}
        self.namesakes: set[Path] = set()
        self.used: dict[Span, Path] = {}
        self._used_templates: set[str] = set()
        self._file_settings: dict[int, Settings] = {}  # all but the campaign's, each once
        self._extended: dict[tuple[object, ...], Environment] = {}

    def compile(self) -> None:
        path, project, outline = self.path, self.project, self.outline
        over = project.campaigns_over(path)
        self.inputs.update(over)
        campaign = project.campaign(over[0]) if over else None
        is_part = path in over or bool(campaign and self.real in campaign.paths)
        if outline.campaign and not is_part:
            # One beside the governing campaign is a spare, for --campaign. One below it is a second.
            campaign = project.campaign(path)
            self.problems += [] if over else [_unused_campaign(campaign)]
            over = [over[0], path] if over and over[0].parent in path.parent.parents else [path]
        if campaign:
            self.campaign = campaign
            self.problems += [*campaign.problems, *project.second_campaigns(over)]
            self.inputs |= campaign.paths
            self.used |= campaign.used
        if campaign and (outline.campaign or path in over or (is_part and not outline.sheets)):
            if campaign.settings.addressed:
                self.problems += project.roster(campaign, self.real, []).problems
            if campaign.environment:
                self._start_environment(0, campaign.environment, campaign.settings)
            return
        try:
            self._compile_sheets()
        except limits.PastQuota as refusal:
            self.problems.append(refusal.diagnostic)

    def read_encounter(self) -> Encounter | None:
        """Find those who fight in the file's encounter, if it has one. Call it after `compile`."""
        if not self.outline.encounters:
            return None
        from besm_dsl.project.cast import Cast, CompiledFile
        from besm_dsl.project.encounters import read_encounter

        def compiled(path: Path) -> CompiledFile:
            file = self if path == self.real else FileCompiler(path, self.project, None, False)
            if file is not self:
                file.compile()
            return CompiledFile(file.sheets, [each for each in file.problems if each.is_error], file.inputs)

        cast = Cast(self.project, self.campaign, self.real, self.outline, compiled)
        return read_encounter(self.outline, cast, self.problems)

    def _compile_sheets(self) -> None:
        outline, first = self.outline, len(self.problems)
        self.problems += outline.problems
        shared = SharedSettings(read_settings(outline.settings, self.problems))
        if not outline.sheets:
            self._compile(None, shared)
        for source in outline.sheets:
            self._compile(source, shared)
        self._check_names()
        # An answer may yet put a template to use, as for `race: Kitsune`.
        is_settled = not any(each.code == Code.SWALLOWED_TEXT for each in self.problems[first:])
        for template in outline.templates if self.sheets and is_settled else ():
            if match_key(template.head.name) not in self._used_templates:
                self.problems.append(unused_template(template, outline.document))

    def _compile(self, source: SheetSource | None, shared: SharedSettings) -> None:
        """Compile one sheet, or with None, check a file that holds only rules and templates."""
        campaign, problems, project = self.campaign, self.problems, self.project
        kind, name = source.head[:2] if source else ("npc", "")
        own = settings_in(source.statements) if source else []
        links = [each for each in self.outline.settings if each.key in ("use", "templates")]
        provided = campaign.paths if campaign else ()
        imports = ImportResolver(self.root, project.resolve, project.shared_outline, provided)
        imports.add([*links, *own], (self.real,))
        carried = Settings() if kind == "character" else self._carried([*own, *links], imports)
        self.inputs |= imports.paths
        self.used |= imports.found
        used, faults = project.used_settings(tuple(imports.outlines))
        problems += [*imports.problems, *faults]
        settings = read_settings(own, problems)
        self._file_settings |= {id(each): each for each in (settings, shared.settings, used.settings)}
        settings = settings.over(carried).over(shared.reaching(name)).over(used.reaching(name))
        if kind == "character":
            problems += misplaced_count(settings)
        is_bound = campaign is not None and kind == "character"
        # The campaign has checked its own.
        made_here = Settings() if is_bound else settings
        if campaign:
            settings = campaign.settings_for(kind, name, settings, problems)
            if source and not is_bound:
                problems += campaign.check_npc(source.head, self.real)
        environment = self._environment(settings, imports, is_bound=is_bound)
        if environment is None or imports.is_incomplete:
            return
        problems += check_settings(made_here, environment.ruleset)
        settings = settings.with_points(environment.ruleset)
        self._start_environment(source.head.span.start if source else 0, environment, settings)
        if source:
            self._take_sheet(source, environment, settings)

    def _carried(self, fields: list[Field], imports: ImportResolver) -> Settings:
        """Give the settings that an npc takes from those that it is built on, and add the files they use."""
        given, outline = self.campaign.environment if self.campaign else None, self.outline
        settings, found, wanted = Settings(), set[str](), list(_templates_in(fields))
        for key in wanted:
            npc = outline.npcs.get(key) or imports.npcs.get(key) or (given.npcs.get(key) if given else None)
            if npc is None or key in found or len(found) >= limits.ITEMS.most:
                continue
            # A template of the same name comes first.
            templates = (match_key(each.head.name) for each in (*outline.templates, *imports.templates))
            if key not in templates and not (given and key in given.templates):
                found.add(key)
                imports.add(own := settings_in(npc.statements), (self.real,))
                wanted += _templates_in(own)
                carried = (each for each in own if keys.FIELDS[each.key].is_carried)
                settings = settings.over(read_settings(carried, self.problems))
        return settings

    def _start_environment(self, start: int, environment: Environment, settings: Settings) -> None:
        ruleset, templates, npcs = environment.ruleset, environment.templates, environment.npcs
        self.environments.append(SheetEnvironment(start, ruleset, templates, settings, npcs, self.campaign))

    def _take_sheet(self, source: SheetSource, environment: Environment, settings: Settings) -> None:
        """Compile a sheet, unless the last analysis of the file has left its result."""
        offset, campaign, quota = source.head.span.start, self.campaign, self.reporter.quota
        if (result := self.results.get(offset)) and quota.spend_again(result.spent):
            self.problems += result.problems
        else:
            reported, spent = len(self.problems), quota.so_far()
            artwork = ProjectArtwork(self.root, self.project.files, self.project.decoder, set())
            environment = environment._replace(artwork=artwork, is_brief=self.is_brief)
            name, is_player = campaign.name if campaign else "", source.head.kind == "character"
            authority = Authority(campaign.sources, campaign.note) if campaign and is_player else None
            resolved, sheet = compile_sheet(source, environment, settings, self.reporter, name, authority)
            problems, pictures = tuple(self.problems[reported:]), frozenset(artwork.asked_for)
            result = SheetResult(sheet, problems, resolved.used_templates, pictures, quota.so_far() - spent)
            self.results[offset] = result
            if self.is_for_editor:
                self.resolved[offset] = resolved.block
        self.sheets.append(result.sheet)
        self.inputs |= result.pictures
        self._used_templates |= result.used_templates

    def _check_names(self) -> None:
        """Check whom awards and approvals are for, and that no two characters would both collect one."""
        campaign, heads = self.campaign, [each.head for each in self.outline.sheets]
        lines = [line for each in self._file_settings.values() for line in each.addressed]
        is_inside = campaign is not None and self.real.is_relative_to(campaign.path.parent)
        players = [head for head in heads if head.kind == "character" and head.name and is_inside]
        if not (players or lines or (campaign and campaign.settings.addressed)):
            return
        from besm_dsl.semantics.check.recipients import Roster

        if campaign is None:
            self.problems += (each.problem for each in Roster(heads).doubts(lines))
            return
        roster = self.project.roster(campaign, self.real, heads)
        self.problems += (each.problem for each in roster.names.doubts(lines))
        self.problems += (problem for head in heads for problem in roster.spoiling(head))
        for head in players:
            for problem in roster.names.twin_of(head, self.real, is_named=campaign.shared.names(head.name)):
                self.problems.append(problem)
                self.namesakes.add(problem.note.span.source.path if problem.note else self.real)
                self._hide_private_reasons(head.span, campaign.settings)

    def _hide_private_reasons(self, head: Span, settings: Settings) -> None:
        """Of two with one name, either could be reading what was meant for the other."""
        private = {each.award for each in settings.earned if each.typed.recipient}
        for index, sheet in enumerate(self.sheets):
            if sheet.span == head:
                awards = (each._replace(reason="") if each in private else each for each in sheet.awards)
                self.sheets[index] = sheet._replace(awards=tuple(awards))

    def _environment(
        self, settings: Settings, imports: ImportResolver, *, is_bound: bool
    ) -> Environment | None:
        definitions = [*imports.definitions, *self.outline.definitions]
        if self.campaign and is_bound:
            self.problems += self.campaign.refuse_rules(definitions)
            # A refused rule has no effect, but its name spares its uses a second message.
            definitions = [each._replace(broken=True) for each in definitions if each.verb == "define"]
        base = self.campaign.environment if self.campaign else environment_named(settings, self.problems)
        if base is None:
            return None
        key = (id(base.ruleset), is_bound, *imports.outlines)
        if key not in self._extended:
            templates = [*imports.templates, *self.outline.templates]
            base = base._replace(npcs={**base.npcs, **imports.npcs, **self.outline.npcs})
            self._extended[key] = extended(base, definitions, templates, self.reporter)
        return self._extended[key]


def _templates_in(fields: Iterable[Field]) -> Iterator[str]:
    return (match_key(item.text) for each in fields if each.key == "templates" for item in each.items)


def _unused_campaign(campaign: Campaign) -> Diagnostic:
    message = f"this campaign governs nothing, as its file is not called {FILE_NAME}"
    return Diagnostic(Code.UNUSED_CAMPAIGN, campaign.span, message, "rename it, or name it with --campaign")
