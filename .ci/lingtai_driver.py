"""Runs inside a kernel's own environment, and answers one JSON request per line.

Usage: python lingtai_driver.py TOOLS_FOLDER VERSION
"""

import importlib
import json
import os
import re
import sys
import traceback
from pathlib import Path

ORACLE_VERSIONS = ("0.5.21", "0.19.3")
CALL = re.compile(r'(\w+)\(((?:object|action)=".*?)\)')
ARGUMENT = re.compile(r'(\w+)=("\w+"|\[.*?\]|\{\}|\.\.\.)')


class Kernel:
    """Boots agents where they are, so that links and absolute paths mean what they do in life."""

    def __init__(self, tools, version):
        self.running, self.heard = {}, {}
        if version in ORACLE_VERSIONS:
            sys.path.insert(0, tools)
            self.oracle = importlib.import_module("lingtai_oracle")
            self.boot = self.oracle.boot
        else:
            self.boot = boot_with_no_model

    def sections(self, home, user):
        """What a fresh start would send."""
        os.environ["HOME"] = user
        agent = self.boot(Path(home), start=False)
        try:
            agent._flush_system_prompt()
            return sections_of(agent)
        finally:
            agent.stop()

    def start(self, home):
        self.running[home] = self.boot(Path(home))

    def turn(self, home, calls):
        """The prompt that the model was last sent, and the sections that make it up."""
        agent = self.running[home]
        made = []
        for tool, action, arguments in calls:
            if action == "molt":
                made += self.oracle.molt(arguments["summary"])
            else:
                made.append(self.oracle.call(tool, action, **arguments))
        self.oracle.turn(agent, "Carry on.", *made)
        return {"prompt": self.oracle.SENT[Path(home).name], "sections": sections_of(agent)}

    def obey(self):
        """From now on the model makes the calls that a message spells out, and no others."""
        oracle, send = self.oracle, self.oracle.Chat.send

        def obeying(chat, message):
            name = chat.owner.name
            if isinstance(message, str):
                oracle.SCRIPT.setdefault(name, []).extend(calls_in(message))
            answer = send(chat, message)
            turns = [turn for turn in chat.interface.to_dict() if turn["role"] != "system"]
            self.heard[name] = json.dumps(turns, ensure_ascii=False)
            return answer

        oracle.Chat.send = obeying

    def last_request(self, name):
        return {"prompt": self.oracle.SENT.get(name), "turns": self.heard.get(name, "")}

    def stop(self, home):
        self.running.pop(home).stop()


def calls_in(message):
    for tool, written in CALL.findall(message):
        arguments = {
            name: f"A merged {name}." if value == "..." else json.loads(value)
            for name, value in ARGUMENT.findall(written)
        }
        yield tool, arguments | {"reasoning": "My human asked."}


def sections_of(agent):
    return {name: entry["content"] for name, entry in agent._prompt_manager._sections.items()}


def boot_with_no_model(home, start):
    """The oracle's scripted model fits two releases. The others can still assemble a prompt."""
    from lingtai import cli
    from lingtai.llm.base import LLMAdapter
    from lingtai.llm.service import LLMService

    silent = type("Silent", (LLMAdapter,), dict.fromkeys(LLMAdapter.__abstractmethods__))
    LLMService.register_adapter("stub", lambda **_: silent())
    return cli.build_agent(cli.load_init(home), home)


def main():
    answers, sys.stdout = sys.stdout, sys.stderr
    kernel = Kernel(*sys.argv[1:])
    importlib.import_module("lingtai.cli")
    print("{}", file=answers, flush=True)
    for line in sys.stdin:
        method, arguments = json.loads(line)
        try:
            answer = {"value": getattr(kernel, method)(*arguments)}
        except (Exception, SystemExit):
            answer = {"crash": traceback.format_exc()}
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    main()
