"""Job postings whose skills go together by role, and are typed carelessly."""

from random import Random

from samewise.synthetic.corruptions import Noise, recase, typo
from samewise.synthetic.vocabulary import invented_word, skewed_rank

# The first of each role's skills are the likeliest. Some are close in spelling and not the same.
_ROLES = (
    "Machine Learning, Python, Statistics, Deep Learning, TensorFlow, PyTorch, Data Mining",
    "JavaScript, React, TypeScript, HTML, CSS, Webpack, Accessibility",
    "Data Warehousing, SQL, Spark, Airflow, Python, Snowflake, Scala",
    "Kubernetes, Docker, Linux, Terraform, Monitoring, Ansible, Jenkins",
    "Java, Spring Boot, Hibernate, MySQL, Microservices, Kafka, Maven",
    "Power BI, Excel, MSSQL, Data Analysis, Tableau, Forecasting, Reporting",
    "Project Management, Scrum, Jira, Budgeting, Risk Management, Confluence",
)
_RARE_SKILLS = 20_000


def dirty_baskets(count: int, *, noise: float = 1.0, seed: int = 0) -> list[list[str]]:
    """Return `count` lists of skills. `noise` multiplies the chance of each mistake.

    >>> dirty_baskets(1, noise=0)[0][:2]
    ['Data Warehousing', 'SQL']
    """
    rng = Random(seed)
    mistakes = Noise(rng, noise)
    roles = [role.split(", ") for role in _ROLES]
    baskets = []
    for _ in range(count):
        role = roles[skewed_rank(rng, len(roles), scale=len(roles))]
        skills = [skill for at, skill in enumerate(role) if rng.random() < 0.85 - 0.1 * at]
        skills.append(rng.choice(rng.choice(roles)))
        for _ in range(rng.randrange(4)):
            number = skewed_rank(rng, _RARE_SKILLS, scale=300)
            skills.append(invented_word(number, "town_endings").capitalize())
        baskets.append([_typed(mistakes, skill) for skill in dict.fromkeys(skills)])
    return baskets


def _typed(mistakes: Noise, skill: str) -> str:
    if mistakes.strikes(0.05):
        skill = typo(mistakes.rng, skill)
    return recase(mistakes.rng, skill) if mistakes.strikes(0.2) else skill
