import sys


def main():
    from bench.jobs import collect_jobs
    from bench.run import run

    sys.path.append("")
    print(run(collect_jobs(sys.argv[2:])))
